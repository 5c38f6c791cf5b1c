import { Refusal } from '../../../ledger/model/problem';
import type { Git } from '../../../system/git';
import { ALL_CODE } from './fingerprint';

/** Commits the working files but the ledger, or `only` those, in the user's name and through their hooks. False if none has changed. */
export async function commitAll(git: Git, message: string, only?: string[]): Promise<boolean> {
  const changed =
    only &&
    (await git.paths(
      'status',
      '--porcelain',
      '-z',
      '--no-renames',
      '-uall',
      '--',
      ...only.map((file) => `:(literal)${file}`),
    ));
  if (only?.length === 0 || changed?.length === 0) return false;
  const files = changed?.map((entry) => `:(top,literal)${entry.slice(3)}`) ?? ALL_CODE;
  await git.attempt('add', '--all', '--', ...files);
  if (await git.succeeds('diff', '--cached', '--quiet', '--', ...files)) return false;
  const { ok, failure, stdout } = await git.attempt('commit', '--quiet', '--message', message, '--', ...files);
  if (!ok) throw new Refusal('git', `Git did not commit: ${[stdout.trim(), failure].filter(Boolean).join('\n')}`);
  return true;
}
