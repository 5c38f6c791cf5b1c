import fs from 'node:fs';
import path from 'node:path';
import { isSameFolder } from './files';
import type { Git } from './git';
import { gitPlaceOf, mainWorktreeOf } from './git-folder';
import { mutex } from './mutex';
import { linkOf } from './worktree-links';

export interface Worktree {
  root: string;
  branch: string | undefined;
}

/** The main worktree first. Those whose folders have gone are among them. */
export async function listWorktrees(git: Git): Promise<Worktree[]> {
  const place = gitPlaceOf(git.cwd);
  return (await git.run('worktree', 'list', '--porcelain')).split('\n\n').flatMap((entry) => {
    const listed = /^worktree (.+)$/m.exec(entry)?.[1];
    // For a submodule, git lists its git folder in place of its files.
    const root = listed && place && isSameFolder(listed, place.commonFolder) ? mainWorktreeOf(place) : listed;
    return root ? { root: path.resolve(root), branch: /^branch refs\/heads\/(.+)$/m.exec(entry)?.[1] } : [];
  });
}

/** The folder in which a branch is checked out, if there is one. */
export async function checkoutOf(git: Git, branch: string): Promise<string | undefined> {
  const isHere = (root: string) => fs.existsSync(root) && linkOf(git.cwd, root) !== 'foreign';
  return (await listWorktrees(git)).find((each) => each.branch === branch && isHere(each.root))?.root;
}

export const rootOf = async (git: Git): Promise<string> => path.resolve(await git.run('rev-parse', '--show-toplevel'));

/** The place in another worktree that matches the folder that `git` runs in. */
export const twinIn = async (git: Git, root: string): Promise<string> =>
  path.resolve(root, await git.run('rev-parse', '--show-prefix'));

/** Git can trip over a worktree that another git is still making or removing, and two tickets may want one branch name. */
export const oneWorktreeAtATime = mutex();
