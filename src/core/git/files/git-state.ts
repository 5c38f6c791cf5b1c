import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../../ledger/model/problem';
import type { Git } from '../../../system/git';
import { gitPlaceOf } from '../../../system/git-folder';

/** What git leaves in its folder during each operation that can stop halfway. */
const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** Why a checkout is in no state to have branches switched or files moved, if it is not. */
export async function gitStateError(git: Git, { isClean = false } = {}): Promise<string | undefined> {
  const gitFolder = gitPlaceOf(git.cwd)?.gitFolder ?? (await git.ask('rev-parse', '--absolute-git-dir')) ?? '';
  const [branch, unmerged] = await Promise.all([
    git.currentBranch(),
    isClean ? Promise.resolve('') : git.ask('ls-files', '--unmerged', '--', ':/'),
  ]);
  const operation = Object.entries(OPERATIONS).find(([file]) => fs.existsSync(path.join(gitFolder, file)))?.[1];
  if (operation) return `A ${operation} is in progress in ${git.cwd}. Finish it first: "git status" says how.`;
  if (unmerged) return `There are unresolved conflicts in ${git.cwd}. Resolve them first: "git status" lists them.`;
  return branch
    ? undefined
    : `HEAD is detached in ${git.cwd}. Check out a branch first: "git switch -c NAME" makes one here.`;
}

export async function assertGitState(git: Git): Promise<void> {
  const stateError = await gitStateError(git);
  if (stateError) throw new Refusal('git', `${stateError} Nothing was changed.`);
}

export const isMerging = (git: Git): boolean => {
  const gitFolder = gitPlaceOf(git.cwd)?.gitFolder;
  return gitFolder !== undefined && fs.existsSync(path.join(gitFolder, 'MERGE_HEAD'));
};
