import type { Ledger } from '../ledger/ledger';
import { baseName, idOf } from '../ledger/paths';
import type { Message } from '../ledger/records/message';
import { asProse } from '../ledger/text/body';
import { oneLine } from '../system/terminal-text';
import { unansweredBlocks } from '../workflow/attention/blocked';
import { sendMessage } from '../workflow/inbox';
import type { Halt } from './halt';

const MAX_SUBJECT_LENGTH = 160;

export const blocksOn = (ledger: Ledger, id: string, role?: string): Message[] =>
  unansweredBlocks(ledger).filter(({ ticket, from }) => idOf(ticket ?? '') === id && (!role || from === `ct2-${role}`));

/** Puts a halt in Needs You if it asks for that, once however often it happens. Returns the message's name. */
export function tellHelm(
  ledger: Ledger,
  role: string,
  ticket: string | undefined,
  { options, message }: Halt,
): string | undefined {
  if (!options.tell) return undefined;
  const subject = oneLine(options.tell).slice(0, MAX_SUBJECT_LENGTH).trim();
  const same = blocksOn(ledger, ticket ?? '', role).find((each) => each.subject === subject);
  const letter = { from: `ct2-${role}`, to: 'ct2-helm', type: 'blocked', ticket, subject, body: asProse(message) };
  return same?.name ?? baseName(sendMessage(ledger, letter));
}
