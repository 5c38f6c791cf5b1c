/** What a run leaves for the person who started it. It stays in Needs You until they dismiss it. */
import type { Ledger } from '../../ledger/ledger';
import { paths } from '../../ledger/paths';
import { type Message, MESSAGE_STATES, readMessages } from '../../ledger/records/message';
import { asProse } from '../../ledger/text/body';
import { sendMessage } from '../inbox';
import { dismiss } from './blocked';

const SENDER = 'ct2-run';
const MAX_BODY_LENGTH = 200_000;

export const openReports = (ledger: Ledger): Message[] =>
  readMessages(ledger, ['ct2-helm'], MESSAGE_STATES).filter(
    ({ from, name }) => from === SENDER && !ledger.exists(paths.dismissal(name)),
  );

/** The subject is `TOPIC: outcome`. A report takes the place of an earlier one on its topic. */
export async function leaveReport(ledger: Ledger, subject: string, lines: string[]): Promise<void> {
  const topicOf = (text: string) => text.slice(0, text.lastIndexOf(': '));
  const outdated = openReports(ledger).filter((report) => topicOf(report.subject) === topicOf(subject));
  sendMessage(ledger, {
    from: SENDER,
    to: 'ct2-helm',
    type: 'info',
    subject,
    body: asProse(lines.join('\n\n').slice(0, MAX_BODY_LENGTH)),
  });
  for (const { name } of outdated) await dismiss(ledger, name);
}
