import { baseName, idOf, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { compareText } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import {
  type BlockCause,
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
import { oneLine } from '../../system/terminal-text';
import { mailboxesOf, sendMessage } from './inbox';

const senderOf = (ledger: Ledger, { from }: Message): string =>
  mailboxesOf(ledger).find((name) => name === from || name === `ct2-${from}`) ?? 'ct2-forge';

const ticketIdOf = ({ ticket }: Message): string | undefined => ticket && idOf(ticket);

/** The protocol has no threads, so a clarification from other tools answers one earlier message about its ticket. */
const couldAnswer = (ledger: Ledger, reply: Message, asked: Message): boolean =>
  reply.to === senderOf(ledger, asked) && ticketIdOf(reply) === ticketIdOf(asked) && reply.timestamp >= asked.timestamp;

const oldestFirst = (a: Message, b: Message): number => compareText(a.timestamp, b.timestamp);

export const blockedMessages = (ledger: Ledger): Message[] =>
  readMessages(ledger, ['ct2-helm'], MESSAGE_STATES).filter(({ type }) => type === 'blocked');

/** Blocked messages that have been neither answered nor dismissed. Helm acknowledges on sight, so that settles nothing. */
export function unansweredBlocks(ledger: Ledger): Message[] {
  const blocked = blockedMessages(ledger);
  const askers = [...new Set(blocked.map((message) => senderOf(ledger, message)))];
  const replies = readMessages(ledger, askers, MESSAGE_STATES).filter(
    ({ type, from }) => type === 'clarification' && from !== 'ct2-send-back',
  );
  const answered = new Set(replies.map(({ inReplyTo }) => inReplyTo));
  const waiting = blocked
    .filter(({ name }) => !answered.has(name) && !ledger.exists(paths.dismissal(name)))
    .sort(oldestFirst);
  for (const reply of replies.filter(({ inReplyTo }) => !inReplyTo).sort(oldestFirst)) {
    const index = waiting.findIndex((asked) => couldAnswer(ledger, reply, asked));
    if (index >= 0) waiting.splice(index, 1);
  }
  return waiting;
}

const MAX_SUBJECT_LENGTH = 160;

export const blocksOn = (ledger: Ledger, id: string, role?: string): Message[] =>
  unansweredBlocks(ledger).filter(({ ticket, from }) => idOf(ticket ?? '') === id && (!role || from === `ct2-${role}`));

/** Puts it in Needs You, once however often it happens. Returns the message's name. */
export function raiseBlock(
  ledger: WritableLedger,
  block: { role: string; ticket?: string; subject: string; body: string; cause?: BlockCause },
): string {
  const { role, ticket, body, cause } = block;
  const subject = oneLine(block.subject).slice(0, MAX_SUBJECT_LENGTH).trim();
  const same = blocksOn(ledger, ticket ?? '', role).find((each) => each.subject === subject);
  const letter = { from: `ct2-${role}`, to: 'ct2-helm', type: 'blocked', ticket, subject, body: asProse(body), cause };
  return same?.name ?? baseName(sendMessage(ledger, letter));
}

function acknowledge(ledger: WritableLedger, name: string, effectOf: (message: Message) => Effect): Promise<void> {
  return withLedgerLock(ledger, () => {
    const message = readMessages(ledger, ['ct2-helm'], MESSAGE_STATES).find((each) => each.name === name);
    if (!message)
      throw new Refusal('not-found', `ct2-helm has no message named "${name}". "ct2 inbox list" shows them.`);
    const done = `${messageFolder(message.to, 'done')}/${name}`;
    const moveToDone: Effect[] = ledger.exists(done) ? [] : [{ do: 'rename', path: message.path, to: done }];
    commitEffects(ledger, [effectOf(message), ...moveToDone]);
  });
}

/** Sends the asker a clarification, and acknowledges the message in the same step. */
export function reply(ledger: WritableLedger, name: string, answer: string): Promise<void> {
  if (answer.trim() === '') throw new Refusal('usage', 'The reply is empty.');
  return acknowledge(ledger, name, (message) => {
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

export const dismiss = (ledger: WritableLedger, name: string): Promise<void> =>
  acknowledge(ledger, name, () => ({ do: 'write', path: paths.dismissal(name), text: `${timestamp()}\n` }));
