import type { Ledger } from '../../ledger/ledger';
import { baseName } from '../../ledger/paths';
import { Refusal } from '../../ledger/problem';
import { readSidecar, readSidecars, Sidecar } from '../../ledger/records/sidecar';
import { setFields } from '../../ledger/text/frontmatter-edit';
import type { Ticket } from '../../ledger/tickets/ticket';
import { SIDES } from '../../ledger/vocabulary';
import { refuseUnless } from '../gates/check';
import { reconcile, type Reconciliation } from '../moves/reconcile';
import { proofOf, unprovenCriteria } from '../proof/criteria-proof';
import { saveDraft, startDraft, withVerdict } from './draft';
import { publishReview } from './publish';

const MARK = 'self-reviewed';

export const isSelfReviewed = (ledger: Ledger, { id, round }: Ticket): boolean =>
  readSidecars(ledger, id, round).some(({ front }) => front.text(MARK) === 'true');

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

/** Writes both approvals of a quick fix. A door calls it only once a person has confirmed there. */
export async function selfReview(ledger: Ledger, ticket: Ticket): Promise<Reconciliation> {
  assertConfirmable(ledger, ticket);
  const { id, round } = ticket;
  for (const side of SIDES.filter((side) => !readSidecar(ledger, id, side, round))) {
    const draft = await startDraft(ledger, ticket, side);
    const { text } = withVerdict(
      draft,
      ticket,
      'approved',
      'Confirmed by its author as a quick fix. Nobody else has read it.',
    );
    saveDraft(ledger, draft, new Sidecar(draft.path, side, round, setFields(text, { [MARK]: 'true' })));
    await publishReview(ledger, draft.path, baseName(draft.path));
  }
  return reconcile(ledger, id, round);
}
