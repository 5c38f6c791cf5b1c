/** Where a repository is, from the files that git keeps, for callers that must start no process. */
import fs from 'node:fs';
import path from 'node:path';
import { wayInside } from './files';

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

/** The repository's first worktree. A bare one has none, and a submodule's git folder names it in its settings. */
export function mainWorktreeOf({ root, gitFolder, commonFolder }: GitPlace): string | undefined {
  if (gitFolder === commonFolder) return root;
  if (path.basename(commonFolder) === '.git') return path.dirname(commonFolder);
  const config = path.join(commonFolder, 'config');
  const named = fs.existsSync(config) && /^\s*worktree = "?(.+?)"?\s*$/m.exec(fs.readFileSync(config, 'utf8'))?.[1];
  return named ? path.resolve(commonFolder, named) : undefined;
}

/** The root of the repository that holds this one as a submodule, however deep. Otherwise its own. */
export function outermostRoot(root: string): string {
  const [inner, outer] = [gitPlaceOf(root), gitPlaceOf(path.dirname(root))];
  const isSubmodule = inner && outer && wayInside(path.join(outer.gitFolder, 'modules'), inner.gitFolder);
  return isSubmodule ? outermostRoot(outer.root) : root;
}

/** In the git folder of a checkout that CT2 made. It names the checkout that holds the ledger. */
export const MADE_BY_CT2 = 'made-by-ct2';
