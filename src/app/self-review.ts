import { reconcile, type Reconciliation } from '../core/lifecycle/reconcile';
import { saveDraft, startDraft, withVerdict } from '../core/reviews/draft';
import { publishReview } from '../core/reviews/publish';
import { assertConfirmable, SELF_REVIEWED } from '../core/reviews/self-review';
import { baseName } from '../ledger/model/paths';
import { SIDES } from '../ledger/model/vocabulary';
import type { WritableLedger } from '../ledger/reader/ledger';
import { readSidecar, Sidecar } from '../ledger/records/sidecar';
import { setFields } from '../ledger/text/frontmatter-edit';
import type { Ticket } from '../ledger/tickets/ticket';

/** Writes both approvals of a quick fix. A door calls it only once a person has confirmed there. */
export async function selfReview(ledger: WritableLedger, ticket: Ticket): Promise<Reconciliation> {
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
    saveDraft(ledger, draft, new Sidecar(draft.path, side, round, setFields(text, { [SELF_REVIEWED]: 'true' })));
    await publishReview(ledger, draft.path, baseName(draft.path));
  }
  return reconcile(ledger, id, round);
}
