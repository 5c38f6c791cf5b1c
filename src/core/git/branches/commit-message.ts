import type { Ledger } from '../../../ledger/reader/ledger';
import { autoplanRecord } from '../../../ledger/records/autoplan';
import type { Ticket } from '../../../ledger/tickets/ticket';
import { Git } from '../../../system/git';
import { oneLine, plainText } from '../../../system/terminal-text';
import { typeAndSubjectOf } from './branches';
import { withoutClosingKeywords } from './closing-keywords';

const SUBJECT_WIDTH = 50;
const BODY_WIDTH = 72;

const wrapped = (text: string, width: number): string[] =>
  oneLine(text)
    .match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, 'gu'))
    ?.map((line) => line.trim()) ?? [];

const CONVENTIONAL = /^[a-z]+(\([^)]*\))?!?: /;
const SAMPLED_COMMITS = 50;
/** Fewer commits than this show no style. */
const ENOUGH_COMMITS = 3;

/** What commitlint's usual rules accept comes first. */
const TEMPLATES = ['{type}: {subject}', '{type}: {Subject}', '{Subject}', '{subject}'] as const;

/** The form that most recent subjects have. */
async function templateOfHistory(git: Git): Promise<string> {
  const log = await git.ask('log', '--no-merges', '--no-show-signature', `-${SAMPLED_COMMITS}`, '--format=%s');
  const subjects = log?.split('\n').filter(Boolean) ?? [];
  const files = (await git.ask('ls-tree', '--name-only', '--full-tree', 'HEAD')) ?? '';
  if (subjects.length < ENOUGH_COMMITS || /^\.?commitlint/m.test(files)) return TEMPLATES[0];
  const isUsual = (pattern: RegExp, among: string[]) =>
    among.filter((each) => pattern.test(each)).length * 2 > among.length;
  const hasType = isUsual(CONVENTIONAL, subjects);
  const texts = subjects
    .filter((each) => CONVENTIONAL.test(each) === hasType)
    .map((each) => each.replace(CONVENTIONAL, ''));
  return `${hasType ? '{type}: ' : ''}${isUsual(/^\p{Lu}/u, texts) ? '{Subject}' : '{subject}'}`;
}

/** A subject and a wrapped body. What the subject has no room for opens the body. */
function commitMessage(
  template: string,
  { id, title }: Pick<Ticket, 'id' | 'title'>,
  summary: string,
  isRework: boolean,
): string {
  const { type, subject: text } = typeAndSubjectOf(title);
  // A name such as "API" or "parseUrl" keeps its case.
  const inCase = (words: string, change: (letter: string) => string) =>
    words.replace(/^\p{L}(?=[\p{Ll}'-]*(\s|$))/u, change);
  const lower = inCase(text, (letter) => letter.toLowerCase());
  const subject = (isRework ? `rework ${lower}` : lower).replace(/(?<!\.)\.$/, '');
  const parts: Record<string, string> = {
    type,
    subject,
    Subject: inCase(subject, (letter) => letter.toUpperCase()),
    'ticket-id': id,
  };
  const fill = (values: typeof parts) =>
    template.replace(/\{([\w-]+)\}/g, (whole, key: string) => values[key] ?? whole);
  const room = Math.max(SUBJECT_WIDTH - fill({ ...parts, subject: '', Subject: '' }).length, SUBJECT_WIDTH / 2);
  const shorten = (words = '') => wrapped(words, room)[0] ?? words;
  const first = fill({ ...parts, subject: shorten(parts.subject), Subject: shorten(parts.Subject) });
  const paragraphs = [...(shorten(subject) === oneLine(subject) ? [] : [text]), ...plainText(summary).split(/\n\s*\n/)];
  return [first, ...paragraphs.map((paragraph) => wrapped(paragraph, BODY_WIDTH).join('\n'))]
    .filter(Boolean)
    .join('\n\n');
}

/** Only its pull request may close the issue that a ticket was planned from. */
export const safeMessage = (ledger: Ledger, { id }: Pick<Ticket, 'id'>, message: string): string =>
  autoplanRecord.read(ledger, id) ? withoutClosingKeywords(message) : message;

/** The message in the repository's style and then, unless that style is set, in the others that a hook may want. */
export async function commitMessages(
  ledger: Ledger,
  git: Git,
  ticket: Ticket,
  summary: string,
  { isRework = false, subject }: { isRework?: boolean; subject?: string } = {},
): Promise<string[]> {
  const { commitTemplate } = ledger.config;
  const templates = new Set(commitTemplate ? [commitTemplate] : [await templateOfHistory(git), ...TEMPLATES]);
  const own = oneLine(plainText(subject ?? ''));
  const titled = own
    ? { id: ticket.id, title: `${typeAndSubjectOf(ticket.title).type}: ${typeAndSubjectOf(own).subject}` }
    : ticket;
  return [...templates].map((template) =>
    safeMessage(ledger, ticket, commitMessage(template, titled, summary, isRework && !own)),
  );
}
