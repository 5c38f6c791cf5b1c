import { Refusal } from '../../ledger/problem';
import type { Git } from '../../system/git';
import { ALL_CODE } from '../proof/fingerprint';

/** Commits all the working files but the ledger, in the user's name and through their hooks. False if none has changed. */
export async function commitAll(git: Git, message: string): Promise<boolean> {
  await git.run('add', '--all', '--', ...ALL_CODE);
  if (await git.succeeds('diff', '--cached', '--quiet', '--', ...ALL_CODE)) return false;
  const { ok, failure, stdout } = await git.attempt('commit', '--quiet', '--message', message, '--', ...ALL_CODE);
  if (!ok) throw new Refusal('git', `Git did not commit: ${[stdout.trim(), failure].filter(Boolean).join('\n')}`);
  return true;
}
