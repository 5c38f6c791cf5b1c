import { paths } from '../../../ledger/model/paths';
import type { Ledger } from '../../../ledger/reader/ledger';
import { tipRecord, worktreeRecord } from '../../../ledger/records/checkout-records';
import { Catalog } from '../../../ledger/tickets/catalog';
import type { Ticket } from '../../../ledger/tickets/ticket';
import type { Git } from '../../../system/git';
import { rootOf } from '../../../system/worktrees';

/**
 * The waiting ticket whose work the uncommitted changes here are: this is its worktree, or it left the slot with
 * nothing parked, by `--keep` or by a breaker.
 */
export async function ownerOfChanges(ledger: Ledger, git: Git): Promise<Ticket | undefined> {
  const [current, root] = await Promise.all([git.currentBranch(), rootOf(git)]);
  return [...new Catalog(ledger).tickets(['backlog', 'rejected', 'escalated', 'in-review'])].find(
    ({ id, branch, state }) => {
      if (worktreeRecord.read(ledger, id)?.root === root) return true;
      if (state !== 'backlog' || (branch && branch !== current)) return false;
      return ledger.exists(paths.stamp(id, 'carried')) || (branch !== undefined && !tipRecord.read(ledger, id));
    },
  );
}
