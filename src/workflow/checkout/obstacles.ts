import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../ledger/problem';
import type { Git } from '../../system/git';

/** What git leaves in its folder during each operation that can stop halfway. */
const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** Why a checkout is in no state to have branches switched or files moved, if it is not. */
export async function obstacleIn(git: Git): Promise<string | undefined> {
  const [gitFolder = '', branch, unmerged] = await Promise.all([
    git.ask('rev-parse', '--absolute-git-dir'),
    git.currentBranch(),
    git.ask('ls-files', '--unmerged', '--', ':/'),
  ]);
  const operation = Object.entries(OPERATIONS).find(([file]) => fs.existsSync(path.join(gitFolder, file)))?.[1];
  if (operation) return `A ${operation} is in progress in ${git.cwd}. Finish it first: "git status" says how.`;
  if (unmerged) return `There are unresolved conflicts in ${git.cwd}. Resolve them first: "git status" lists them.`;
  return branch
    ? undefined
    : `HEAD is detached in ${git.cwd}. Check out a branch first: "git switch -c NAME" makes one here.`;
}

export async function assertNoObstacle(git: Git): Promise<void> {
  const obstacle = await obstacleIn(git);
  if (obstacle) throw new Refusal('git', `${obstacle} Nothing was changed.`);
}
