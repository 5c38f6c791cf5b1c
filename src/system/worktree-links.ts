/**
 * A repository and its worktrees know each other by absolute paths, so those of a project that was copied still lead
 * to the original, and those of one that was moved lead nowhere. The links are rewritten by hand here, since
 * `git worktree repair` would rewrite the original's.
 */
import fs from 'node:fs';
import path from 'node:path';
import { isSameFolder, isSamePath } from './files';
import { gitPlaceOf, linkTarget } from './git-folder';

/** The repository's record of each of its worktrees, and where that says the worktree is. */
export function registered(project: string): { record: string; root: string }[] {
  const common = gitPlaceOf(project)?.commonFolder;
  const folder = common && path.join(common, 'worktrees');
  return (folder && fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    .map((name) => path.join(folder!, name))
    .filter((record) => fs.existsSync(path.join(record, 'gitdir')))
    .map((record) => ({ record, root: path.dirname(linkTarget(record, 'gitdir')) }));
}

/**
 * `foreign` is in use by another repository. `unlinked` has the files of a worktree, and no repository that knows it
 * there. `gone` is no worktree at all.
 */
export function linkOf(project: string, root: string): 'own' | 'foreign' | 'unlinked' | 'gone' {
  if (!fs.existsSync(path.join(root, '.git'))) return 'gone';
  const [ours, theirs] = [gitPlaceOf(project), gitPlaceOf(root)];
  if (!ours || !theirs) return 'gone';
  if (isSameFolder(ours.commonFolder, theirs.commonFolder)) return 'own';
  if (!fs.existsSync(theirs.gitFolder)) return 'unlinked';
  const isKnownThere =
    !fs.existsSync(path.join(theirs.gitFolder, 'gitdir')) ||
    isSameFolder(path.dirname(linkTarget(theirs.gitFolder, 'gitdir')), root);
  return isKnownThere ? 'foreign' : 'unlinked';
}

/** Joins the unlinked worktree in `root` to the repository, which knew it at `oldRoot`. False if it never did. */
export function relink(project: string, oldRoot: string, root: string): boolean {
  const name = path.basename(linkTarget(root, '.git'));
  const known = registered(project).find(
    (each) => path.basename(each.record) === name && [oldRoot, root].some((folder) => isSamePath(each.root, folder)),
  );
  if (!known) return false;
  fs.writeFileSync(path.join(known.record, 'gitdir'), `${path.join(root, '.git')}\n`);
  fs.writeFileSync(path.join(root, '.git'), `gitdir: ${known.record}\n`);
  return true;
}

/** A copy's git holds the branches of the original's worktrees to be checked out. Those worktrees are not touched. */
export function releaseForeignWorktrees(project: string): void {
  for (const { record, root } of registered(project))
    if (linkOf(project, root) === 'foreign') fs.rmSync(record, { recursive: true });
}

/** Whether this is a linked worktree whose repository has moved, or a copy of one that its repository has elsewhere. */
export function isStrayWorktree(root: string): boolean {
  const { gitFolder } = gitPlaceOf(root) ?? {};
  if (!gitFolder || path.basename(path.dirname(gitFolder)) !== 'worktrees') return false;
  if (!fs.existsSync(path.join(gitFolder, 'gitdir'))) return !fs.existsSync(gitFolder);
  const known = path.dirname(linkTarget(gitFolder, 'gitdir'));
  return fs.existsSync(known) && !isSameFolder(known, root);
}
