import { startProblems } from '../../core/git/checkouts/start-branch';
import { whyPassedOver } from '../../core/lifecycle/pickup';
import { nextMove } from '../../core/tickets/move-table';
import { inspectWork } from '../../core/verify/work';
import type { Problem } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { blockersOf } from './describe';

/** All that would refuse a ticket's next move, git included, but for what can be parked: the slot and unrelated changes. It changes nothing. */
export async function previewNextMove(ledger: Ledger, ticket: Ticket): Promise<Problem[]> {
  const catalog = new Catalog(ledger);
  const move = nextMove(ticket.state);
  if (move !== 'pickup')
    return blockersOf(catalog, ticket, { work: move === 'submit' ? await inspectWork(ledger, ticket) : undefined });
  return [...(await whyPassedOver(catalog, ticket)), ...(await startProblems(ledger, ticket, { changes: 'park' }))];
}
