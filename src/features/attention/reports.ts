/** What a run leaves for the person who started it. It stays in Needs You until they dismiss it. */
import { dismiss } from '../../core/tickets/blocked-messages';
import { sendMessage } from '../../core/tickets/inbox';
import { baseName, paths } from '../../ledger/model/paths';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { type Message, MESSAGE_STATES, readMessages } from '../../ledger/records/message';
import { asProse } from '../../ledger/text/body';
import { oneLine } from '../../system/terminal-text';

const SENDER = 'ct2-run';
const MAX_SUBJECT_LENGTH = 300;
const MAX_BODY_LENGTH = 200_000;

export const openReports = (ledger: Ledger): Message[] =>
  readMessages(ledger, ['ct2-helm'], MESSAGE_STATES).filter(
    ({ from, name }) => from === SENDER && !ledger.exists(paths.dismissal(name)),
  );

/** For when what they say is about to change. */
export async function withdrawReports(ledger: WritableLedger, topic: string): Promise<void> {
  for (const { name, subject } of openReports(ledger))
    if (subject.startsWith(`${oneLine(topic)}: `)) await dismiss(ledger, name);
}

/** A report takes the place of an earlier one on its topic. One that needs nobody is only filed. */
export async function leaveReport(
  ledger: WritableLedger,
  topic: string,
  outcome: string,
  lines: string[],
  { needsPerson = true } = {},
): Promise<void> {
  await withdrawReports(ledger, topic);
  const path = sendMessage(ledger, {
    from: SENDER,
    to: 'ct2-helm',
    type: 'info',
    subject: `${oneLine(topic)}: ${outcome.slice(0, MAX_SUBJECT_LENGTH)}`,
    body: asProse(lines.join('\n\n').slice(0, MAX_BODY_LENGTH)),
  });
  if (!needsPerson) await dismiss(ledger, baseName(path));
}
