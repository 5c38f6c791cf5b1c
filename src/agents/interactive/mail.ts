/** The inbox as one agent has it. No letter passes between the lenses. */
import { reply } from '../../core/tickets/blocked-messages';
import { sendMessage, takeMessages } from '../../core/tickets/inbox';
import { Refusal } from '../../ledger/model/problem';
import type { Role } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { type Letter, type Message, readMessages } from '../../ledger/records/message';
import { seatOf } from './seats';

/** An assistant builds, so it gets what is sent to forge. Helm's mail waits for the user. */
const mailboxOf = (role: Role | undefined): string => `ct2-${role ?? 'forge'}`;

export const mailFor = (ledger: Ledger, role: Role | undefined): Message[] =>
  readMessages(ledger, [mailboxOf(role)], ['unread', 'claimed']).filter(
    ({ from }) => seatOf(role) !== 'lens' || !from.includes('lens'),
  );

/** Files a message as dealt with. Helm may answer it in the same step. */
export async function acknowledgeMail(
  ledger: WritableLedger,
  role: Role | undefined,
  name: string,
  answer?: string,
): Promise<void> {
  if (answer !== undefined) {
    if (role === 'helm') return reply(ledger, name, answer);
    throw new Refusal('gate', 'Only helm answers messages. Settle this one with no body, and send a new one.');
  }
  const message = mailFor(ledger, role).find((each) => each.name === name);
  if (!message)
    throw new Refusal('not-found', `No message named "${name}" waits for you. "status" lists those that do.`);
  await takeMessages(ledger, [message]);
}

/** Helm writes to forge, and everyone else to helm. */
export const sendMail = (ledger: WritableLedger, role: Role | undefined, letter: Omit<Letter, 'from' | 'to'>): string =>
  sendMessage(ledger, { ...letter, from: mailboxOf(role), to: seatOf(role) === 'helm' ? 'ct2-forge' : 'ct2-helm' });
