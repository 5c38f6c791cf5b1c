import fs from 'node:fs';
import path from 'node:path';
import { wayInside } from './files';
import { Git } from './git';
import { diffTrees, isRepository } from './tree-entries';
import { emptyTree } from './trees';

export interface Submodule {
  name: string;
  /** From the root of the repository that holds it. */
  folder: string;
}

/** Those that `.gitmodules` names. `git` runs at the root. */
export async function submodulesOf(git: Git): Promise<Submodule[]> {
  if (!fs.existsSync(path.join(git.cwd, '.gitmodules'))) return [];
  const { stdout } = await git.attempt('config', '-z', '--file=.gitmodules', '--get-regexp', '^submodule\\..*\\.path$');
  return [...stdout.matchAll(/submodule\.([^\0\n]*)\.path\n([^\0]*)/g)]
    .map(([, name = '', folder = '']) => ({ name, folder }))
    .filter(({ folder }) => wayInside(git.cwd, path.resolve(git.cwd, folder)));
}

export const isCheckedOut = (git: Git, { folder }: Submodule): boolean =>
  fs.existsSync(path.join(git.cwd, folder, '.git'));

/** The folders of those that are checked out, at any depth. */
export async function submoduleFolders(git: Git): Promise<string[]> {
  const folders: string[] = [];
  for (const { folder } of (await submodulesOf(git)).filter((each) => isCheckedOut(git, each)))
    folders.push(
      folder,
      ...(await submoduleFolders(git.in(path.join(git.cwd, folder)))).map((each) => `${folder}/${each}`),
    );
  return folders;
}

/** The repositories that a tree links to and `base` does not, and that `.gitmodules` does not say where to get. */
export async function emptyLinks(git: Git, base: string | undefined, tree: string): Promise<string[]> {
  const added = (await diffTrees(git, base ?? (await emptyTree(git)), tree)).filter(
    ({ from, to }) => isRepository(to) && !isRepository(from),
  );
  if (added.length === 0) return [];
  const { stdout } = await git.attempt('config', '-z', `--blob=${tree}:.gitmodules`, '--get-regexp', '\\.path$');
  return added.map((change) => change.path).filter((folder) => !stdout.includes(`\n${folder}\0`));
}

export const describeEmptyLinks = (folders: string[]): string =>
  `${folders.join(', ')} has a git repository of its own, so a commit would hold an empty link and none of its files. Move the .git folder out of it and run "git rm --cached" on it if it is staged, or have git ignore it, or make it a submodule.`;
