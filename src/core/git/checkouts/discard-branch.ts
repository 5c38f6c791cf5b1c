import type { WritableLedger } from '../../../ledger/reader/ledger';
import { tipRecord } from '../../../ledger/records/checkout-records';
import type { Ticket } from '../../../ledger/tickets/ticket';
import { describeError } from '../../../system/errors';
import { gh } from '../../../system/gh';
import { Git } from '../../../system/git';
import { baseBranch, isOwnBranch, NOT_A_REPOSITORY, unusedStrategy } from '../branches/branches';
import { pullRequestOf } from '../branches/push';
import { switchBranch } from '../files/guard';
import { pin } from '../files/pins';
import { addTo, skipped, type StepReport } from '../files/step-report';
import { closeWorktree } from './worktree';

const CLOSING_COMMENT = 'Closing this, since the work is being planned again.';

/** For the base or, where there is none, the branch that was checked out before. */
async function leaveBranch(git: Git, base: string): Promise<StepReport> {
  const hasBase = (await git.localBranch(base)) ?? (await git.remoteBranch(base));
  const next = (!hasBase && (await git.ask('rev-parse', '--abbrev-ref', '@{-1}'))) || base;
  return switchBranch(git, next).then(
    (warnings) => ({ notes: [], warnings }),
    (error) => skipped(`This folder could not go to ${next}. ${describeError(error)}`),
  );
}

/** Closes the pull request and deletes the branch that the ticket started. Each step goes on after a failure. */
export async function discardBranch(ledger: WritableLedger, ticket: Ticket): Promise<StepReport> {
  if (ledger.config.gitStrategy !== 'branch-per-ticket') return unusedStrategy(ledger.config);
  const git = await Git.open(ledger.workdir);
  if (!git) return skipped(NOT_A_REPOSITORY);
  const { branch } = ticket;
  const outcome: StepReport = { branch, notes: [], warnings: [] };
  const tell = ({ ok, failure }: { ok: boolean; failure: string }, done: string, failed: string) =>
    ok ? outcome.notes.push(done) : outcome.warnings.push(`${failed}: ${failure}`);

  // Without --delete-branch, since gh would delete a branch that is not ours, and would not print its tip.
  const pr = pullRequestOf(ticket);
  if (pr)
    tell(
      await gh(ledger.workdir, 'pr', 'close', pr, '--comment', CLOSING_COMMENT),
      `Closed ${pr}.`,
      `${pr} is still open`,
    );
  if (!branch) return outcome;
  if (!(await isOwnBranch(ledger, git, ticket, branch))) {
    return { ...outcome, warnings: [...outcome.warnings, `${branch} was kept, since this ticket did not start it.`] };
  }

  tipRecord.remove(ledger, ticket.id);
  addTo(outcome, await closeWorktree(ledger, ticket).catch((error) => skipped(describeError(error))));
  if ((await git.currentBranch()) === branch)
    addTo(outcome, await leaveBranch(git, await baseBranch(ledger, git, ticket)));
  const [ref, remote] = [`refs/heads/${branch}`, await git.remote()];
  const remoteTip = (await git.ask('ls-remote', '--exit-code', remote, ref))?.split('\t')[0];
  if (remoteTip) {
    const deletion = await git.attempt('push', remote, '--delete', ref);
    tell(deletion, `Deleted ${remote}/${branch}, which was at ${remoteTip}.`, `${remote}/${branch} was kept`);
  }
  const tip = await git.localBranch(branch);
  if (!tip) return outcome;
  await pin(git, ticket.id, 'discarded', tip);
  const deletion = await git.attempt('branch', '--delete', '--force', branch);
  tell(deletion, `Deleted ${branch}. "git branch ${branch} ${tip}" brings it back.`, `${branch} was kept`);
  return outcome;
}
