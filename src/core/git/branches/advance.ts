import { Refusal } from '../../../ledger/model/problem';
import { describeError } from '../../../system/errors';
import { Git } from '../../../system/git';
import { checkoutOf } from '../../../system/worktrees';
import { assertGitState } from '../files/git-state';
import { fastForward } from '../files/guard';

/** How git's reflog names our own moves of a branch. */
export const OUR_REFLOG_ENTRY = 'ct2';

/** The checkout that has a branch, which must be able to follow it. */
export async function usableCheckoutOf(git: Git, branch: string): Promise<Git | undefined> {
  const root = await checkoutOf(git, branch);
  if (root) await assertGitState(new Git(root));
  return root === undefined ? undefined : new Git(root);
}

/** Moves a branch forward to a commit that is already made. Git refuses if it has moved, or if that would cost uncommitted work. Returns warnings. */
export async function advanceBranch(git: Git, branch: string, from: string | undefined, to: string): Promise<string[]> {
  const checkout = await usableCheckoutOf(git, branch);
  if ((await git.localBranch(branch)) !== from)
    throw new Refusal('conflict', `${branch} moved while the checks ran, so it was left alone. Try again.`);
  try {
    if (checkout) return await fastForward(checkout.withEnv({ GIT_REFLOG_ACTION: OUR_REFLOG_ENTRY }), to);
    await git.run('update-ref', '-m', OUR_REFLOG_ENTRY, `refs/heads/${branch}`, to, from ?? '');
    return [];
  } catch (error) {
    throw new Refusal('git', `${branch} was left as it is, with your uncommitted work. ${describeError(error)}`);
  }
}
