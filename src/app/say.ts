import { blocksOn, dismiss, reply } from '../core/tickets/blocked-messages';
import { sendMessage } from '../core/tickets/inbox';
import { isInRun } from '../features/goals/goals';
import { Refusal } from '../ledger/model/problem';
import type { WritableLedger } from '../ledger/reader/ledger';
import { isStopRequested } from '../ledger/records/running';
import { withLedgerLock } from '../ledger/store/lock';
import { asProse } from '../ledger/text/body';
import { Catalog } from '../ledger/tickets/catalog';
import type { TicketFile } from '../ledger/tickets/ticket';
import { oneLine } from '../system/terminal-text';

const SUBJECT_LENGTH = 80;

/** Sends a ticket's builder a message. If the builder has asked something, this is the answer. Returns what becomes of it. */
export async function sayToBuilder(
  ledger: WritableLedger,
  query: string,
  text: string,
): Promise<{ ticket: TicketFile; outcome: string }> {
  if (text.trim() === '')
    throw new Refusal('usage', 'The message is empty. Give it after the id: ct2 say 014 "Use three retries"');
  const { id, state, name } = new Catalog(ledger).find(query);
  if (state === 'done')
    throw new Refusal(
      'wrong-state',
      `${name} is done, so no builder would read that. "ct2 new" starts another ticket.`,
    );
  const questions = blocksOn(ledger, id, 'forge');
  for (const question of questions)
    await (question === questions[0] ? reply(ledger, question.name, text) : dismiss(ledger, question.name));
  // Under the lock, so that the ticket is either submitted before it or not until it is read.
  const ticket = await withLedgerLock(ledger, () => {
    const subject = oneLine(text).slice(0, SUBJECT_LENGTH).trim();
    const from = process.env.CT2_ROLE?.replace(/^(ct2-)?(?=.)/, 'ct2-') || 'user';
    if (questions.length === 0)
      sendMessage(ledger, { from, to: 'ct2-forge', type: 'info', ticket: name, subject, body: asProse(text) });
    return new Catalog(ledger).find(name);
  });
  const outcome =
    ticket.state === 'in-review'
      ? `${id} is in review already, so its builder reads this only if it comes back. "ct2 send-back ${id} --reason TEXT" returns it now.`
      : isStopRequested(ledger, id)
        ? `${id} is stopped. Its builder reads this once "ct2 run ${id}" goes on with it.`
        : questions.length > 0 && !isInRun(ledger, id)
          ? `That answers the builder of ${id}. "ct2 run ${id}" goes on with it.`
          : `The builder reads this before ${id} is submitted.`;
  return { ticket, outcome };
}
