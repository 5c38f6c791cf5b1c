/** Plain copies of working files, in the git folder, where no filter touches them and no commit takes them in. */
import path from 'node:path';
import fs from 'node:fs';
import { listSome } from '../../../ledger/text/lines';
import { generatedId } from '../../../ledger/text/stamps';
import { copyExactly, foldersAbove, haveSameBytes } from '../../../system/files';
import type { Git } from '../../../system/git';

/** A place under `ct2/` in the folder that all worktrees share. */
export const inGitFolder = async (git: Git, ...parts: string[]): Promise<string> =>
  path.resolve(git.cwd, await git.run('rev-parse', '--git-common-dir'), 'ct2', ...parts);

/** A new folder for files that the user is told of. CT2 never deletes those. */
export const newSavedFolder = (git: Git, label: string): Promise<string> =>
  inGitFolder(git, 'saved', generatedId(label));

/** Copies files with their modes, and those of their folders. Only the user can look into `target`. */
export function saveFiles(root: string, files: string[], target: string): void {
  if (files.length > 0) fs.mkdirSync(target, { recursive: true, mode: 0o700 });
  for (const folder of new Set(files.flatMap(foldersAbove))) {
    fs.mkdirSync(path.join(target, folder), { recursive: true });
    fs.chmodSync(path.join(target, folder), fs.statSync(path.join(root, folder)).mode | 0o700);
  }
  for (const file of files) copyExactly(path.join(root, file), path.join(target, file));
}

/** Drops the copies of files that are still in `root` as they were. Returns the rest. */
export function dropUnneeded(root: string, files: string[], target: string): string[] {
  const needed = files.filter((file) => !haveSameBytes(path.join(root, file), path.join(target, file)));
  const kept = new Set(needed);
  if (needed.length === 0) fs.rmSync(target, { recursive: true, force: true });
  else for (const file of files) if (!kept.has(file)) fs.rmSync(path.join(target, file));
  return needed;
}

export const savedWarning = (files: string[], folder: string): string[] =>
  files.length > 0
    ? [`Git could not have brought back what was in ${listSome(files)}, so that is kept in ${folder}`]
    : [];
