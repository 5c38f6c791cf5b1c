import fs from 'node:fs';
import { baseName, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { MAILBOXES } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import {
  composeMessage,
  type Letter,
  listMailboxes,
  type Message,
  messageFolder,
  type MessageState,
} from '../../ledger/records/message';
import { createFile, renameFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { tryLock } from '../../ledger/store/lock-file';
import { Catalog } from '../../ledger/tickets/catalog';

const MAX_MESSAGE_BYTES = 1024 * 1024;

/** The five standard ones count even where git has dropped their empty folders. */
export const mailboxesOf = (ledger: Ledger): string[] => [...new Set([...MAILBOXES, ...listMailboxes(ledger)])];

export function assertMailbox(ledger: Ledger, name: string): string {
  const known = mailboxesOf(ledger);
  if (known.includes(name)) return name;
  throw new Refusal('usage', `There is no mailbox "${name}". Use one of ${known.join(', ')}.`);
}

export function sendMessage(ledger: WritableLedger, letter: Letter): string {
  assertMailbox(ledger, letter.to);
  if (letter.subject.trim() === '') throw new Refusal('usage', 'A message needs a subject.');
  const ticket = letter.ticket && new Catalog(ledger).find(letter.ticket).name;
  const { path, text } = composeMessage({ ...letter, ticket });
  if (Buffer.byteLength(text) > MAX_MESSAGE_BYTES)
    throw new Refusal('usage', 'The message is over 1 MiB. Point to a file instead.');
  createFile(ledger, path, text);
  return path;
}

export const MESSAGE_MOVES = {
  claim: { from: 'unread', to: 'claimed' },
  ack: { from: 'claimed', to: 'done' },
  release: { from: 'claimed', to: 'unread' },
} as const satisfies Record<string, { from: MessageState; to: MessageState }>;

/** Returns the message's new path. Of several callers exactly one succeeds. */
export function moveMessage(
  ledger: WritableLedger,
  move: keyof typeof MESSAGE_MOVES,
  mailbox: string,
  file: string,
): Promise<string> {
  return withLedgerLock(ledger, () => {
    assertMailbox(ledger, mailbox);
    const name = baseName(file);
    const { from, to } = MESSAGE_MOVES[move];
    const [source, target] = [`${messageFolder(mailbox, from)}/${name}`, `${messageFolder(mailbox, to)}/${name}`];
    if (!name.endsWith('.md') || !fs.lstatSync(ledger.absolute(source), { throwIfNoEntry: false })?.isFile()) {
      throw new Refusal(
        'conflict',
        `${mailbox} has no ${from} message named "${name}". "ct2 inbox list ${mailbox}" shows its messages.`,
      );
    }
    // The reference's claim takes only this lock.
    const lock = tryLock(ledger, paths.lock(`inbox-${`${mailbox}-${name}`.replace(/[^\w.-]+/g, '_')}`));
    if (!lock) throw new Refusal('busy', `Another process is claiming ${name}.`);
    try {
      renameFile(ledger, source, target);
      return target;
    } finally {
      lock.release();
    }
  });
}

/** Claims and acknowledges messages that are about to be acted on. */
export async function takeMessages(ledger: WritableLedger, messages: Message[]): Promise<Message[]> {
  for (const { to, name, state } of messages) {
    if (state === 'unread') await moveMessage(ledger, 'claim', to, name);
    if (state !== 'done') await moveMessage(ledger, 'ack', to, name);
  }
  return messages;
}
