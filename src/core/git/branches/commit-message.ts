import type { Ledger } from '../../../ledger/reader/ledger';
import { autoplanRecord } from '../../../ledger/records/autoplan';
import type { Ticket } from '../../../ledger/tickets/ticket';
import { oneLine, plainText } from '../../../system/terminal-text';
import { typeAndSubjectOf } from './branches';
import { withoutClosingKeywords } from './closing-keywords';

const SUBJECT_WIDTH = 50;
const BODY_WIDTH = 72;

const wrapped = (text: string, width: number): string[] =>
  oneLine(text)
    .match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, 'gu'))
    ?.map((line) => line.trim()) ?? [];

/** `type: subject` and a wrapped body, with no trace of the ticket. What the subject has no room for opens the body. */
export function commitMessage(title: string, summary: string, { isRework = false } = {}): string {
  const { type, subject } = typeAndSubjectOf(title);
  const whole = `${type}: ${isRework ? 'Rework ' : ''}${subject}`;
  const [first = whole, ...cut] = wrapped(whole, SUBJECT_WIDTH);
  const paragraphs = [...(cut.length > 0 ? [subject] : []), ...plainText(summary).split(/\n\s*\n/)];
  return [first, ...paragraphs.map((paragraph) => wrapped(paragraph, BODY_WIDTH).join('\n'))]
    .filter(Boolean)
    .join('\n\n');
}

/** Only its pull request may close the issue that a ticket was planned from. */
export function commitMessageFor(
  ledger: Ledger,
  { id, title }: Ticket,
  summary: string,
  options = { isRework: false },
): string {
  const message = commitMessage(title, summary, options);
  return autoplanRecord.read(ledger, id) ? withoutClosingKeywords(message) : message;
}
