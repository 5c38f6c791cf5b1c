import { moveToRework } from '../core/lifecycle/step-back';
import { Refusal } from '../ledger/model/problem';
import type { WritableLedger } from '../ledger/reader/ledger';
import { openTicket } from '../ledger/tickets/catalog';
import type { TicketFile } from '../ledger/tickets/ticket';
import { stopAgents } from '../runtime/guard/stop-agents';

/** Ends a review that cannot end by itself. Its reviewers are stopped first. */
export async function sendBack(ledger: WritableLedger, query: string, reason: string): Promise<TicketFile> {
  if (reason.trim() === '')
    throw new Refusal('usage', 'Give a --reason, so that whoever picks the ticket up knows what to do.');
  await stopAgents(ledger, openTicket(ledger, query, ['in-review']).id);
  return moveToRework(ledger, query, reason);
}
