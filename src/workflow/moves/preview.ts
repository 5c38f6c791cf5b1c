import type { Ledger } from '../../ledger/ledger';
import type { Problem } from '../../ledger/problem';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { slotTaken } from '../board/card';
import { blockersOf } from '../board/describe';
import { startProblems } from '../delivery/start';
import { isProofRequired, proofOf, unprovenCriteria } from '../proof/criteria-proof';
import { inspectWork } from '../proof/work';
import { nextMove } from './table';

/** All that would refuse a ticket's next move, git and the occupied slot included. It changes nothing and runs no check. */
export async function previewNextMove(ledger: Ledger, ticket: Ticket): Promise<Problem[]> {
  const catalog = new Catalog(ledger);
  const move = nextMove(ticket.state);
  const blockers = blockersOf(catalog, ticket, move === 'submit' ? await inspectWork(ledger, ticket) : undefined);
  if (move !== 'pickup') return blockers;
  // While the slot is taken, the state of the tree is that ticket's business.
  const slot = catalog.files(['in-progress']).map(slotTaken);
  return slot.length > 0 ? [...slot, ...blockers] : [...blockers, ...(await startProblems(ledger, ticket))];
}

/** Submitting runs the checks itself, but a push comes first and cannot be taken back. */
export async function proofMissingForPush(ledger: Ledger, ticket: Ticket): Promise<Problem[]> {
  if (!isProofRequired(ledger, ticket)) return [];
  return unprovenCriteria(proofOf(ledger, ticket, (await inspectWork(ledger, ticket)).fingerprint));
}
