import type { Git } from '../../../system/git';

/** The hash is in the name, since a revised ticket starts again at round 0. */
export const pinnedAs = (owner: string, label: string, commit: string): string =>
  `refs/ct2/${owner.replace(/\W/g, '_')}/${label}-${commit.slice(0, 12)}`;

/** Keeps a commit from git's garbage collection, whatever happens to branches. */
export const pin = (git: Git, owner: string, label: string, commit: string): Promise<string> =>
  git.run('update-ref', pinnedAs(owner, label, commit), commit);
