import type { Config } from '../../ledger/config/config';
import { paths } from '../../ledger/paths';
import { bulletsOf, meaningfulText } from '../../ledger/text/body';
import { SECTIONS, type Ticket } from '../../ledger/tickets/ticket';

const TRACES = [
  /`?(?<![\w/])\.ct2\/[^\s`]*`?/g,
  /https?:\/\/\S*ct2\S*/gi,
  /\bct2-(helm-auto-cx|helm|forge|lens-c[cx]|reconcile)\b/g,
  /\bCT2\b/g,
];

/** The host repository shows no trace of the tool that planned the work. */
const clean = (text: string): string =>
  TRACES.reduce((cleaned, trace) => cleaned.replace(trace, ''), text)
    .replace(/\s+/g, ' ')
    .trim();

function cleanBlocks(config: Config, ticket: Ticket): string[] {
  const { body } = ticket;
  const list = (items: string[]) => items.join('\n') || '- See the commits.';
  const requirements = bulletsOf(body.section(SECTIONS.requirements)).map(({ wholeText }) => `- ${clean(wholeText)}`);
  const criteria = bulletsOf(body.section(SECTIONS.criteria)).map(({ wholeText, line }) => {
    const criterion = ticket.criteria.find((each) => each.line === line);
    return `- ${criterion ? (criterion.checked ? '[x] ' : '[ ] ') : ''}${clean(wholeText)}`;
  });
  return [
    clean(meaningfulText(body.section(SECTIONS.context))) || ticket.title,
    `## What changed\n\n${list(requirements)}`,
    `## Acceptance criteria\n\n${list(criteria)}`,
    ...(config.ticketLink === 'none' ? [] : [`<!-- ct2-ticket: ${ticket.id} / pr-managed -->`]),
  ];
}

const legacyBlocks = ({ name, lines, front }: Ticket): string[] => [
  `Ticket: \`${paths.state('in-review')}/${name}\``,
  lines.slice(front.closeLine).join('\n').trim(),
  '---',
  'Opened for ct2-forge by `ct2-git-submit`.',
];

export function pullRequestBody(config: Config, ticket: Ticket): string {
  const issue = /^#?(\d+)$/.exec(ticket.front.text('issue') ?? '')?.[1];
  const closing = issue && config.prClosesIssue ? [`Closes #${issue}`] : [];
  const blocks = config.tracePreset === 'clean' ? cleanBlocks(config, ticket) : legacyBlocks(ticket);
  return `${[...closing, ...blocks].join('\n\n')}\n`;
}
