/** The files of git's trees and index, one by one. Every path is relative to the repository's root. */
import path from 'node:path';
import { hashFile, haveSameBytes, lstatOf } from './files';
import type { Git } from './git';
import { pacer } from './timers';
import { emptyTree } from './trees';
import { withScratchIndex } from './working-tree';

export interface TreeEntry {
  mode: string;
  id: string;
}

/** A side is absent where the tree has no such file. */
export interface EntryChange {
  path: string;
  from?: TreeEntry;
  to?: TreeEntry;
}

/** A submodule or a nested repository, of which git records only the commit. */
export const isRepository = (entry: TreeEntry | undefined): boolean => entry?.mode === '160000';

export async function listTree(git: Git, tree: string): Promise<Map<string, TreeEntry>> {
  const lines = await git.paths('ls-tree', '-r', '-z', '--full-tree', tree);
  return new Map(
    lines.map((line) => {
      const tab = line.indexOf('\t');
      const [mode = '', , id = ''] = line.slice(0, tab).split(' ');
      return [line.slice(tab + 1), { mode, id }];
    }),
  );
}

export async function diffTrees(git: Git, from: string, to: string, pathspecs = [':/']): Promise<EntryChange[]> {
  const fields = await git.paths('diff-tree', '-r', '-z', '--ignore-submodules=none', from, to, '--', ...pathspecs);
  const entry = (mode = '', id = '') => (Number(mode) === 0 ? undefined : { mode, id });
  return Array.from({ length: fields.length / 2 }, (_, at) => {
    const [fromMode, toMode, fromId, toId] = fields[2 * at]!.slice(1).split(' ');
    return { path: fields[2 * at + 1]!, from: entry(fromMode, fromId), to: entry(toMode, toId) };
  });
}

/** Sets these paths in the index, and leaves all others as they are. No working file changes. */
export async function setIndexEntries(git: Git, changes: EntryChange[]): Promise<void> {
  const idLength = changes.length > 0 ? (await emptyTree(git)).length : 0;
  const lines = changes.map(({ path, to }) =>
    to ? `${to.mode} ${to.id}\t${path}` : `0 ${'0'.repeat(idLength)}\t${path}`,
  );
  // Removals go first, since a file may take the place of a folder.
  await git.runOn(lines.sort(), 'update-index', '-z', '--index-info');
}

export const treeWithChanges = (repository: Git, base: string, changes: EntryChange[]): Promise<string> =>
  withScratchIndex(repository, { keep: true }, async (git) => {
    await git.run('read-tree', base);
    await setIndexEntries(git, changes);
    return git.run('write-tree');
  });

export const reversed = (changes: EntryChange[]): EntryChange[] =>
  changes.map(({ path, from, to }) => ({ path, from: to, to: from }));

/**
 * Those of these files whose bytes a checkout of `tree` would not give back. Git calls a file unchanged when a filter
 * strips the difference, such as a notebook's output, and does not look at one that is marked skip-worktree.
 * `git` runs at the root, and the files are looked for in `folder`.
 */
export async function unrecoverable(git: Git, tree: string, files: string[], folder = git.cwd): Promise<string[]> {
  if (files.length === 0) return [];
  const entries = await listTree(git, tree);
  const breathe = pacer();
  const differing: string[] = [];
  for (const file of files) {
    const [stats, id = ''] = [lstatOf(path.join(folder, file)), entries.get(file)?.id];
    if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
    const algorithm = id.length > 40 ? 'sha256' : 'sha1';
    if (!id || hashFile(path.join(folder, file), algorithm, `blob ${stats.size}\0`) !== id) differing.push(file);
    await breathe();
  }
  const tracked = differing.filter((file) => entries.has(file));
  if (tracked.length === 0) return differing;
  return withScratchIndex(git, { keep: true }, async (scratchGit, { scratch }) => {
    const checkout = path.join(path.dirname(scratch), 'files');
    await scratchGit.run('read-tree', tree);
    // A file that a broken filter cannot write counts as one that git cannot bring back.
    await scratchGit.feed(tracked, 'checkout-index', `--prefix=${checkout}/`, '-z', '--stdin');
    return differing.filter((file) => !haveSameBytes(path.join(folder, file), path.join(checkout, file)));
  });
}
