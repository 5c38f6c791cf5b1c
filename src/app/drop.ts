import { addTo, type StepReport } from '../core/git/files/step-report';
import { moveToDropped, openToDrop } from '../core/lifecycle/drop';
import { handBack, isQuickFix } from '../core/lifecycle/hand-back';
import { Refusal } from '../ledger/model/problem';
import type { WritableLedger } from '../ledger/reader/ledger';
import { worktreeRecord } from '../ledger/records/checkout-records';
import { Catalog } from '../ledger/tickets/catalog';
import type { Dropped } from '../ledger/tickets/dropped';
import { stopAgents } from '../runtime/guard/stop-agents';
import { setWorkAside } from './put-back';

/** Retires an open ticket. Its agents are stopped, and its work is parked or, of a quick fix, handed back. */
export async function drop(ledger: WritableLedger, query: string, reason: string): Promise<Dropped & StepReport> {
  const seen = openToDrop(new Catalog(ledger), query);
  if (reason.trim() === '' && seen.state !== 'draft')
    throw new Refusal('usage', 'Give a --reason, so that whoever finds the ticket knows why.');
  const isQuick = isQuickFix(ledger, seen);
  const keep = isQuick ? "user's" : undefined;
  const notes =
    seen.state === 'in-progress' ? await setWorkAside(ledger, seen, { keep }) : await stopAgents(ledger, seen.id);
  const worktree = worktreeRecord.read(ledger, seen.id);
  if (worktree) notes.push(`Its worktree ${worktree.root} is kept until "ct2 worktree ${seen.id} --remove".`);

  const dropped = {
    ...(await moveToDropped(ledger, seen.name, reason.trim() || 'The draft was deleted.')),
    notes,
    warnings: [],
  };
  return isQuick ? addTo(dropped, await handBack(ledger, seen)) : dropped;
}
