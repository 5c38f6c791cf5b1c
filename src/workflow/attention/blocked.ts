import type { Ledger } from '../../ledger/ledger';
import { idOf, paths } from '../../ledger/paths';
import { Refusal } from '../../ledger/problem';
import {
  composeMessage,
  type Message,
  MESSAGE_STATES,
  messageFolder,
  readMessages,
} from '../../ledger/records/message';
import { commitEffects, type Effect } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { asProse } from '../../ledger/text/body';
import { timestamp } from '../../ledger/text/stamps';
import { mailboxesOf } from '../inbox';

const senderOf = (ledger: Ledger, { from }: Message): string =>
  mailboxesOf(ledger).find((name) => name === from || name === `ct2-${from}`) ?? 'ct2-forge';

const ticketIdOf = ({ ticket }: Message): string | undefined => ticket && idOf(ticket);

/** The protocol has no threads, so a reply from other tools is any later clarification to the asker about that ticket. */
function isReplyTo(ledger: Ledger, reply: Message, asked: Message): boolean {
  if (reply.inReplyTo) return reply.inReplyTo === asked.name;
  return (
    reply.to === senderOf(ledger, asked) &&
    ticketIdOf(reply) === ticketIdOf(asked) &&
    reply.timestamp >= asked.timestamp
  );
}

/** Blocked messages that have been neither answered nor dismissed. Helm acknowledges on sight, so that settles nothing. */
export function unansweredBlocks(ledger: Ledger): Message[] {
  const blocked = readMessages(ledger, ['ct2-helm'], MESSAGE_STATES).filter(
    ({ type, name }) => type === 'blocked' && !ledger.exists(paths.dismissal(name)),
  );
  const askers = [...new Set(blocked.map((message) => senderOf(ledger, message)))];
  const replies = readMessages(ledger, askers, MESSAGE_STATES).filter(
    ({ type, from }) => type === 'clarification' && from !== 'ct2-send-back',
  );
  return blocked.filter((asked) => !replies.some((reply) => isReplyTo(ledger, reply, asked)));
}

function settle(ledger: Ledger, name: string, effectOf: (message: Message) => Effect): Promise<void> {
  return withLedgerLock(ledger, () => {
    const message = readMessages(ledger, ['ct2-helm'], MESSAGE_STATES).find((each) => each.name === name);
    if (!message)
      throw new Refusal('not-found', `ct2-helm has no message named "${name}". "ct2 inbox list" shows them.`);
    const done = `${messageFolder(message.to, 'done')}/${name}`;
    const acknowledge: Effect[] = ledger.exists(done) ? [] : [{ do: 'rename', path: message.path, to: done }];
    commitEffects(ledger, [effectOf(message), ...acknowledge]);
  });
}

/** Sends the asker a clarification, and acknowledges the message in the same step. */
export function reply(ledger: Ledger, name: string, answer: string): Promise<void> {
  if (answer.trim() === '') throw new Refusal('usage', 'The reply is empty.');
  return settle(ledger, name, (message) => {
    const { ticket, subject } = message;
    const letter = {
      from: 'ct2-helm',
      to: senderOf(ledger, message),
      type: 'clarification',
      ticket,
      subject: `Re: ${subject}`,
      inReplyTo: name,
    };
    return { do: 'create', ...composeMessage({ ...letter, body: asProse(answer) }) };
  });
}

export const dismiss = (ledger: Ledger, name: string): Promise<void> =>
  settle(ledger, name, () => ({ do: 'write', path: paths.dismissal(name), text: `${timestamp()}\n` }));
