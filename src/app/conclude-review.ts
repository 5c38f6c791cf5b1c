import type { StepReport } from '../core/git/files/step-report';
import { reconcile, type Reconciliation } from '../core/lifecycle/reconcile';
import { finalize, isPublished } from '../features/github/finalize';
import type { WritableLedger } from '../ledger/reader/ledger';
import { readTicket } from '../ledger/tickets/ticket';

/** Reconciles, then carries the verdict to the pull request where the configuration asks for that. */
export async function conclude(
  ledger: WritableLedger,
  id: string,
  round: number | undefined,
  { actor, publish = true }: { actor?: string; publish?: boolean },
): Promise<StepReport & { result: Reconciliation }> {
  const result = await reconcile(ledger, id, round, actor);
  const ticket = result.outcome === 'moved' ? readTicket(ledger, result.ticket) : undefined;
  const outcome = ticket?.state === 'done' ? 'approved' : ticket?.state === 'escalated' ? 'escalated' : 'rejected';
  const isDue = publish && ticket && isPublished(ledger, ticket, outcome);
  return { ...(isDue ? await finalize(ledger, ticket, outcome) : { notes: [], warnings: [] }), result };
}
