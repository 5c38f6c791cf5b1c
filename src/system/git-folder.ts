/** Where a repository is, from the files that git keeps, for callers that must start no process. */
import fs from 'node:fs';
import path from 'node:path';

export interface GitPlace {
  root: string;
  /** This worktree's own. */
  gitFolder: string;
  /** The one that all worktrees share. */
  commonFolder: string;
}

/** A folder and those above it, as far as the root of its repository. */
export function* ancestorsInRepository(start: string): Generator<string> {
  for (let folder = start; ; folder = path.dirname(folder)) {
    yield folder;
    if (fs.existsSync(path.join(folder, '.git')) || path.dirname(folder) === folder) return;
  }
}

/** Where one of git's small files of one path leads. */
export const linkTarget = (folder: string, file: string): string =>
  path.resolve(folder, fs.readFileSync(path.join(folder, file), 'utf8').replace('gitdir:', '').trim());

export function gitPlaceOf(folder: string): GitPlace | undefined {
  const root = [...ancestorsInRepository(folder)].at(-1)!;
  try {
    const gitFolder = fs.statSync(path.join(root, '.git')).isFile()
      ? linkTarget(root, '.git')
      : path.join(root, '.git');
    const isLinked = fs.existsSync(path.join(gitFolder, 'commondir'));
    return { root, gitFolder, commonFolder: isLinked ? linkTarget(gitFolder, 'commondir') : gitFolder };
  } catch {
    return undefined;
  }
}
