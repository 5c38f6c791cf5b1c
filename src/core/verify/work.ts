import { paths } from '../../ledger/model/paths';
import type { Problem } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { listSome } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Git } from '../../system/git';
import { emptyTree } from '../../system/trees';
import { changedFiles, withWorkingFiles, type WorkingFiles } from '../git/files/fingerprint';
import { proofOf } from './criteria-proof';

/** What views and gates need to know of a ticket's working files, as plain data. */
export interface Work {
  fingerprint: string;
  /** By the fingerprint of each run that is now stale. */
  changedSince: Record<string, string[]>;
  /** Absent outside git. */
  checkout?: Checkout;
}

export interface Checkout {
  head: string | undefined;
  branch: string | undefined;
  /** The ticket names a branch, and it exists. */
  hasOwnBranch: boolean;
  uncommitted: string[];
}

async function checkoutOf(git: Git, ticket: Ticket, tree: string): Promise<Checkout> {
  const [head, branch, own] = await Promise.all([
    git.resolve('HEAD'),
    git.currentBranch(),
    ticket.branch && git.localBranch(ticket.branch),
  ]);
  return {
    head,
    branch,
    hasOwnBranch: Boolean(own),
    uncommitted: await changedFiles(git, head ?? (await emptyTree(git)), tree),
  };
}

export async function describeWork(ledger: Ledger, ticket: Ticket, files: WorkingFiles): Promise<Work> {
  const { fingerprint, git } = files;
  const changedSince: Work['changedSince'] = {};
  for (const { state, run } of proofOf(ledger, ticket, fingerprint)) {
    if (state !== 'stale' || !run?.fingerprint || run.fingerprint in changedSince) continue;
    const changed = await files.changedSince(run.fingerprint);
    if (changed) changedSince[run.fingerprint] = changed;
  }
  return { fingerprint, changedSince, checkout: git && (await checkoutOf(git, ticket, fingerprint)) };
}

/** Writes nothing, in the ledger or the repository. */
export const inspectWork = (ledger: Ledger, ticket: Ticket): Promise<Work> =>
  withWorkingFiles(ledger, ticket, { keep: false }, (files) => describeWork(ledger, ticket, files));

/** Under branch-per-ticket, what is reviewed has to be what the branch holds. */
export function checkoutProblems(ledger: Ledger, ticket: Ticket, { checkout }: Work): Problem[] {
  if (!checkout || ledger.config.gitStrategy !== 'branch-per-ticket') return [];
  const line = ticket.front.lineOf('branch');
  if (ticket.branch && !checkout.hasOwnBranch && checkout.head && ledger.exists(paths.stamp(ticket.id, 'branch'))) {
    const message = `${ticket.branch} has been deleted. "git switch -c ${ticket.branch}" makes it again from what is checked out.`;
    return [{ code: 'branch_deleted', line, message }];
  }
  if (checkout.hasOwnBranch && checkout.branch !== ticket.branch) {
    const message = `The work belongs on ${ticket.branch}, and ${checkout.branch ?? 'no branch'} is checked out. Switch to it.`;
    return [{ code: 'on_ticket_branch', line, message }];
  }
  if (checkout.uncommitted.length === 0) return [];
  return [{ code: 'work_committed', line, message: `Commit your work first: ${listSome(checkout.uncommitted)}.` }];
}
