/** Work that was committed after its ticket was submitted. */

import { paths } from '../../ledger/model/paths';
import { Ledger, type WritableLedger } from '../../ledger/reader/ledger';
import { startClock } from '../../ledger/records/clock';
import { readMoves } from '../../ledger/records/move-log';
import { ownerRecord } from '../../ledger/records/running';
import { readSidecars } from '../../ledger/records/sidecar';
import { readSubmission } from '../../ledger/records/submission';
import type { Effect } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { moveTicket } from '../../ledger/store/move';
import { formatJson } from '../../ledger/text/json';
import { Catalog } from '../../ledger/tickets/catalog';
import { Ticket, type TicketFile } from '../../ledger/tickets/ticket';
import { slotHolders } from '../tickets/slot';
import { branchChangedSince, filesCommittedSince } from '../verify/snapshot';
import { endOfReview } from './step-back';

/** Whether the ticket's branch now holds another change than the one that its reviewers were given. */
export async function hasMovedOn(ledger: Ledger, ticket: Ticket): Promise<boolean> {
  const submission = readSubmission(ledger, ticket.id, ticket.round);
  if (ticket.state !== 'in-review' || ledger.config.gitStrategy !== 'branch-per-ticket' || !submission) return false;
  return branchChangedSince(ledger, ticket, submission);
}

/** What is warned of. On the base branch, a later commit may be another ticket's, so it holds no approval up. */
export async function hasUnseenCommits(ledger: Ledger, ticket: Ticket): Promise<boolean> {
  if (ledger.config.gitStrategy !== 'direct-to-main') return hasMovedOn(ledger, ticket);
  const submission = ticket.state === 'in-review' ? readSubmission(ledger, ticket.id, ticket.round) : undefined;
  return submission !== undefined && (await filesCommittedSince(ledger, submission).catch(() => [])).length > 0;
}

/** The ids of the tickets in review of which that is true. */
export async function movedOnTickets(catalog: Catalog): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const ticket of catalog.tickets(['in-review']))
    if (await hasUnseenCommits(catalog.ledger, ticket).catch(() => false)) ids.add(ticket.id);
  return ids;
}

export const movedOnNotice = (id: string): string =>
  `${id} has new commits since it was submitted, and its reviewers would not see them.`;

/** Whether this round began because the ticket was taken out of review, and not because changes were requested. */
export const wasWithdrawn = (ledger: Ledger, { id }: Ticket): boolean =>
  readMoves(ledger, id).findLast(({ verb, state }) => verb === 'resubmit' || state.startsWith('rejected'))?.verb ===
  'resubmit';

/** Takes a ticket out of review, to be submitted again. A published review is for good, so it ends the round. */
export function withdrawFromReview(ledger: WritableLedger, query: string): Promise<TicketFile> {
  return withLedgerLock(ledger, () => {
    const catalog = new Catalog(ledger);
    const ticket = catalog.open(query, ['in-review']);
    const { id, round } = ticket;
    const owner = slotHolders(catalog).length > 0 ? 'parallel' : 'person';
    const isSpent = readSidecars(ledger, id, round).length > 0;
    const effects: Effect[] = [
      ...endOfReview(ticket),
      startClock(id, 'started'),
      { do: 'write', path: ownerRecord.pathOf(id), text: formatJson({ owner }) },
    ];
    if (!isSpent) effects.push({ do: 'remove', path: paths.submission(id, round) });
    return moveTicket(ledger, ticket, {
      to: 'in-progress',
      fields: isSpent ? { 'review-round': String(round + 1) } : {},
      effects,
      log: `${isSpent ? 'resubmit' : 'withdraw'} ticket=${id} -> in-progress`,
    });
  });
}
