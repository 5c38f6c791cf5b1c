import { LEDGER, paths } from '../../ledger/model/paths';
import { errorsIn } from '../../ledger/model/problem';
import { type LensStatus, type Side, SIDES } from '../../ledger/model/vocabulary';
import { backupRootOf } from '../../ledger/reader/backup-place';
import type { Ledger } from '../../ledger/reader/ledger';
import { otherSide, readSidecar, readSidecars, type Sidecar } from '../../ledger/records/sidecar';
import type { Ticket } from '../../ledger/tickets/ticket';
import { roleInCharge } from '../tickets/roles';

/** The side that this process reviews as, if it is a lens. */
export const lensInCharge = (): Side | undefined => SIDES.find((side) => roleInCharge() === `lens-${side}`);

/** The folders that hold reviews and lessons: the ledger, and its copy. */
export const hiddenFromLenses = (ledger: Ledger): string[] =>
  [ledger.absolute(LEDGER), backupRootOf(ledger) ?? []].flat();

/** Whoever is reviewing as one side, by role or by an unfinished review, sees the other's only after publishing. */
export function isWithheld(ledger: Ledger, ticket: Ticket, { side, round }: Sidecar): boolean {
  const reader = otherSide(side);
  if (ticket.state !== 'in-review' || round !== ticket.round || ledger.exists(paths.sidecar(ticket.id, reader, round)))
    return false;
  return lensInCharge() === reader || ledger.exists(paths.reviewDraft(ticket.id, reader, round));
}

export const visibleSidecars = (ledger: Ledger, ticket: Ticket, round = ticket.round): Sidecar[] =>
  readSidecars(ledger, ticket.id, round).filter((sidecar) => !isWithheld(ledger, ticket, sidecar));

/** Read from the sidecars, since during rework the ticket's own fields still describe the round before. */
export function lensStatuses(ledger: Ledger, ticket: Ticket): Record<Side, LensStatus> {
  const statusOf = (side: Side): LensStatus => {
    const sidecar = readSidecar(ledger, ticket.id, side, ticket.round);
    if (!sidecar) return 'pending';
    if (isWithheld(ledger, ticket, sidecar)) return 'hidden';
    return (errorsIn(sidecar.problemsFor(ticket)).length === 0 && sidecar.verdict) || 'invalid';
  };
  return Object.fromEntries(SIDES.map((side) => [side, statusOf(side)])) as Record<Side, LensStatus>;
}

/** The person or vendor that served both sides of the current round, if one did. */
export function soleReviewer(ledger: Ledger, { id, round }: Ticket): string | undefined {
  const [cc, cx] = readSidecars(ledger, id, round);
  const key = ['author', 'vendor'].find(
    (key) => cc?.front.text(key) && cc.front.text(key)?.toLowerCase() === cx?.front.text(key)?.toLowerCase(),
  );
  return key && cc?.front.text(key);
}
