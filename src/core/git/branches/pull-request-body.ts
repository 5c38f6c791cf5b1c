import type { Config } from '../../../ledger/config/config';
import { paths } from '../../../ledger/model/paths';
import type { Ledger } from '../../../ledger/reader/ledger';
import { autoplanRecord } from '../../../ledger/records/autoplan';
import { bulletsOf, meaningfulText } from '../../../ledger/text/body';
import { SECTIONS, type Ticket } from '../../../ledger/tickets/ticket';
import { maskSecrets } from '../../../system/secrets';
import { isPrivate, issueNumberOf } from '../../tickets/issue-fields';

const TRACES = [
  /`?(?<![\w/])\.ct2\/[^\s`]*`?/g,
  /https?:\/\/\S*ct2\S*/gi,
  /\bct2-(helm-auto-cx|helm|forge|lens-c[cx]|reconcile)\b/g,
  /\bCT2\b/g,
];

/** The host repository shows no trace of the tool that planned the work. */
export const withoutTraces = (text: string): string =>
  TRACES.reduce((cleaned, trace) => cleaned.replace(trace, ''), text);

const clean = (text: string): string => withoutTraces(text).replace(/\s+/g, ' ').trim();

/** Without its fences, which may quote a stranger: run into a paragraph, their "closes #1" would be ours. */
function contextOf({ body }: Ticket): string {
  const section = body.section(SECTIONS.context);
  return meaningfulText(section && { ...section, lines: section.lines.filter(({ fenced }) => !fenced) });
}

function cleanBlocks(config: Config, ticket: Ticket): string[] {
  const { body } = ticket;
  const list = (items: string[]) => items.join('\n') || '- See the commits.';
  const requirements = bulletsOf(body.section(SECTIONS.requirements)).map(({ wholeText }) => `- ${clean(wholeText)}`);
  const criteria = bulletsOf(body.section(SECTIONS.criteria)).map(({ wholeText, line }) => {
    const criterion = ticket.criteria.find((each) => each.line === line);
    return `- ${criterion ? (criterion.checked ? '[x] ' : '[ ] ') : ''}${clean(wholeText)}`;
  });
  return [
    clean(contextOf(ticket)) || ticket.title,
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

export function pullRequestBody(ledger: Ledger, ticket: Ticket): string {
  const { config } = ledger;
  const issue = issueNumberOf(ticket);
  const keyword = autoplanRecord.read(ledger, ticket.id)?.closes === false ? 'Refs' : 'Closes';
  const closing = issue && config.prClosesIssue ? [`${keyword} #${issue}`] : [];
  const blocks = config.tracePreset === 'clean' ? cleanBlocks(config, ticket) : legacyBlocks(ticket);
  return maskSecrets(`${[...closing, ...(isPrivate(ticket) ? [ticket.title] : blocks)].join('\n\n')}\n`);
}
