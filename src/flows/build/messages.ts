/** What people say to a builder. A ticket is not submitted while a message about it is unread. */

import { takeMessages } from '../../core/tickets/inbox';
import { idOf } from '../../ledger/model/paths';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { type Message, MESSAGE_STATES, readMessages } from '../../ledger/records/message';
import type { Ticket } from '../../ledger/tickets/ticket';
import { quoted } from '../../runtime/prompt';
import { progressOf } from './progress';

const isAbout = ({ id, sealed }: Ticket, { ticket, state, timestamp }: Message): boolean =>
  ticket !== undefined && idOf(ticket) === id && (state !== 'done' || timestamp >= sealed);

/** Those that no finished build step has read. A request to build it first asks nothing of the builder. */
export function unheardMessages(ledger: Ledger, ticket: Ticket): Message[] {
  const { heard = [] } = progressOf(ledger, ticket);
  return readMessages(ledger, ['ct2-forge'], MESSAGE_STATES).filter(
    (message) => isAbout(ticket, message) && message.type !== 'priority-override' && !heard.includes(message.name),
  );
}

export class MessageWaiting extends Error {}

/** Call it under the lock, just before the ticket moves to review. */
export function assertAllHeard(ledger: Ledger, ticket: Ticket): void {
  if (unheardMessages(ledger, ticket).length > 0) throw new MessageWaiting();
}

/** Acknowledges the messages about this ticket, and those about none. Any other waits for its own ticket. */
export async function readInbox(ledger: WritableLedger, ticket: Ticket, earlier: Message[] = []): Promise<Message[]> {
  const bears = (message: Message) =>
    message.ticket
      ? isAbout(ticket, message)
      : message.state !== 'done' || earlier.some(({ name }) => name === message.name);
  return takeMessages(ledger, readMessages(ledger, ['ct2-forge'], MESSAGE_STATES).filter(bears));
}

export const quotedMessages = (messages: Message[]): string[] =>
  quoted(
    'Messages to you. Do as they say, within the ticket',
    messages
      .map(({ from, subject, body }) => `From ${from}: ${body.startsWith(subject) ? body : `${subject}\n${body}`}`)
      .join('\n\n'),
  );
