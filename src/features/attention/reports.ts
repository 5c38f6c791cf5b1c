/** What a run leaves for the person who started it. It stays in Needs You until they dismiss it. */
import { dismiss } from '../../core/tickets/blocked-messages';
import { sendMessage } from '../../core/tickets/inbox';
import { paths } from '../../ledger/model/paths';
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

/** A report takes the place of an earlier one on its topic. */
export async function leaveReport(
  ledger: WritableLedger,
  topic: string,
  outcome: string,
  lines: string[],
): Promise<void> {
  const prefix = `${oneLine(topic)}: `;
  const subject = prefix + outcome.slice(0, MAX_SUBJECT_LENGTH);
  const outdated = openReports(ledger).filter((report) => report.subject.startsWith(prefix));
  sendMessage(ledger, {
    from: SENDER,
    to: 'ct2-helm',
    type: 'info',
    subject,
    body: asProse(lines.join('\n\n').slice(0, MAX_BODY_LENGTH)),
  });
  for (const { name } of outdated) await dismiss(ledger, name);
}
