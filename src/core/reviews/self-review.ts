import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { readSidecars } from '../../ledger/records/sidecar';
import type { Ticket } from '../../ledger/tickets/ticket';
import { refuseUnless } from '../tickets/gate-check';
import { proofOf, unprovenCriteria } from '../verify/criteria-proof';

export const SELF_REVIEWED = 'self-reviewed';

export const isSelfReviewed = (ledger: Ledger, { id, round }: Ticket): boolean =>
  readSidecars(ledger, id, round).some(({ front }) => front.text(SELF_REVIEWED) === 'true');

/** A quick fix that no reviewer has rejected. */
export const awaitsConfirmation = (ledger: Ledger, { id, round, state, front }: Ticket): boolean =>
  state === 'in-review' &&
  front.text('quick') === 'true' &&
  readSidecars(ledger, id, round).every(({ verdict }) => verdict === 'approved');

export function assertConfirmable(ledger: Ledger, ticket: Ticket): void {
  if (!awaitsConfirmation(ledger, ticket))
    throw new Refusal(
      'gate',
      `${ticket.name} needs its two reviews: only a quick fix that nobody has rejected can be confirmed.`,
    );
  refuseUnless(ticket, 'confirmed', unprovenCriteria(proofOf(ledger, ticket)), 'unproven');
}
