import { sha256 } from '../../../ledger/text/stamps';
import type { Git } from '../../../system/git';
import { emptyTree } from '../../../system/trees';
import { ALL_CODE } from '../files/fingerprint';

/**
 * Names a change whatever it is based on. Unlike `git patch-id`, it minds blank space, which can be meaning.
 * One line of context says where each edit is, and no rebase can change that line without a conflict.
 */
export async function patchOf(git: Git, base: string | undefined, commit: string): Promise<string> {
  const from = base ?? (await emptyTree(git));
  const diff = await git.run(
    'diff-tree',
    '-r',
    '-p',
    '-U1',
    '--binary',
    '--no-renames',
    from,
    commit,
    '--',
    ...ALL_CODE,
  );
  return sha256(diff.replace(/^(index |@@ ).*\n/gm, ''));
}
