/**
 * Sets uncommitted work aside, and brings it back. The work is pinned and recorded before a file is touched, and a
 * second parking joins the first, so being killed at any point loses nothing.
 */
import fs from 'node:fs';
import path from 'node:path';
import type { Ledger } from '../../ledger/ledger';
import { LEDGER, paths } from '../../ledger/paths';
import { Refusal } from '../../ledger/problem';
import { assertWritable } from '../../ledger/protocol';
import { LOOSE, parkedRecord } from '../../ledger/records/whereabouts';
import { replaceFile } from '../../ledger/store/disk';
import { listSome, plural } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import { excludeLocally, patternFor } from '../../system/excludes';
import { Git } from '../../system/git';
import { mergeTrees, privateCommit, treeWithout, treeWithPaths } from '../../system/trees';
import { withWorkingTree } from '../../system/working-tree';
import { rootOf } from '../../system/worktrees';
import { ALL_CODE, changedFiles, ignoredPaths } from '../proof/fingerprint';
import { pin, pinnedAs } from '../proof/pins';
import { assertNoObstacle } from './obstacles';
import { workdirOf } from './workdir';

const MAX_NAMED_FILES = 200;

const withKeptTree = <T>(git: Git, use: (tree: string, git: Git) => Promise<T>): Promise<T> =>
  withWorkingTree(git, { without: LEDGER, keep: true }, use);

/** Git stops before it writes anything if a file is no longer as it was in `from`. */
const turnFiles = (git: Git, from: string, to: string): Promise<void> =>
  git.runWhole('read-tree', '--no-recurse-submodules', '-m', '-u', from, to);

/** Git takes an ignored file for expendable, and would write over it without a word. */
async function assertNoIgnoredInTheWay(git: Git, from: string, to: string, way: string): Promise<void> {
  const listed = (filter: string) =>
    git.paths('diff-tree', '-r', '-z', '--name-only', `--diff-filter=${filter}`, from, to, '--', ':/');
  const [added, removed, root] = await Promise.all([listed('A'), listed('D'), rootOf(git)]);
  const leaving = new Set(removed.map((file) => file.toLowerCase()));
  const isThere = (file: string) =>
    fs.existsSync(path.join(root, file)) && !fs.lstatSync(path.join(root, file)).isDirectory();
  const files = added.filter((file) => !leaving.has(file.toLowerCase()) && isThere(file));
  if (files.length > 0)
    throw new Refusal('git', `That would overwrite ${listSome(files)}, which git now ignores. ${way}`);
}

/** A rule in a `.gitignore` that is parked must go on holding, or the next commit would take in what it hid. */
async function keepIgnored(git: Git, ignored: string[]): Promise<void> {
  const still = new Set(await ignoredPaths({ workdir: git.cwd }));
  await excludeLocally(git, ignored.filter((file) => !still.has(file)).map(patternFor));
}

export async function uncommittedFiles(git: Git, { untracked = true } = {}): Promise<string[]> {
  const mode = `--untracked-files=${untracked ? 'normal' : 'no'}`;
  const entries = await git.paths('status', '--porcelain', '-z', mode, '--no-renames', '--', ...ALL_CODE);
  return entries.map((entry) => entry.slice(3));
}

/** Returns the files that it parked. Ignored files stay, as does everything in a repository with no commit. */
export async function park(ledger: Ledger, repository: Git, owner: string, only?: string[]): Promise<string[]> {
  const head = await repository.resolve('HEAD');
  if (!head) return [];
  const pathspecs = only?.map((file) => `:(literal)${file}`);
  const limited = async (base: string, from: string) =>
    pathspecs ? treeWithPaths(repository, base, from, pathspecs) : from;
  return withKeptTree(repository, async (current, git) => {
    const committed = await treeWithout(repository, head, LEDGER);
    const [tree, staged] = [await limited(committed, current), await limited(head, await repository.run('write-tree'))];
    const files = [...new Set([...(await changedFiles(git, head, tree)), ...(await changedFiles(git, head, staged))])];
    if (files.length === 0) return [];
    const left = await limited(current, committed);
    await assertNoIgnoredInTheWay(git, current, left, 'Commit its removal first.');
    const ignored = files.some((file) => file.endsWith('.gitignore')) ? await ignoredPaths({ workdir: git.cwd }) : [];
    const index = await privateCommit(git, staged, [head], 'Staged');
    const commit = await privateCommit(git, tree, [head, index], `Parked work of ${owner}`);
    await pin(git, owner, 'parked', commit);
    const earlier = parkedRecord.read(ledger, owner);
    parkedRecord.write(ledger, owner, {
      commits: [...new Set([...(earlier?.commits ?? []), commit])],
      files: [...new Set([...(earlier?.files ?? []), ...files])].slice(0, MAX_NAMED_FILES),
    });

    await turnFiles(git, current, left);
    await repository.runWhole('reset', '--quiet', head, '--', ...(pathspecs ?? ALL_CODE));
    if (ignored.length > 0) await keepIgnored(repository, ignored);
    return files;
  });
}

/** What was staged is staged again, where that fits the index as it is now. */
async function restage(git: Git, commit: string): Promise<void> {
  const ours = await git.run('write-tree');
  const { tree, conflicts } = await mergeTrees(git, { base: `${commit}^`, ours, theirs: `${commit}^2` });
  if (tree !== ours && conflicts.length === 0) await git.runWhole('read-tree', '--reset', tree);
}

/** Restores all that is parked or, on a conflict, nothing. With `markers`, conflicts are written into the files. */
export async function unpark(
  ledger: Ledger,
  repository: Git,
  owner: string,
  { markers = false } = {},
): Promise<string[]> {
  const parked = parkedRecord.read(ledger, owner);
  if (!parked) return [];
  const conflicts: string[] = [];
  await withKeptTree(repository, async (current, git) => {
    let tree = current;
    for (const commit of parked.commits) {
      const base = await treeWithout(repository, `${commit}^`, LEDGER);
      const merged = await mergeTrees(repository, { base, ours: tree, theirs: commit });
      conflicts.push(...merged.conflicts);
      tree = merged.tree;
    }
    if (conflicts.length > 0 && !markers) {
      const way = `"${['ct2 unpark', owner !== LOOSE && owner, '--markers'].filter(Boolean).join(' ')}"`;
      throw new Refusal(
        'diverged',
        `The parked work conflicts with the code here in ${listSome(conflicts)}, so it stays parked. ${way} restores it with conflict markers.`,
      );
    }
    await assertNoIgnoredInTheWay(git, current, tree, 'The work stays parked until you move that away.');
    await turnFiles(git, current, tree);
  });
  for (const commit of parked.commits) await restage(repository, commit);
  if (owner !== LOOSE) claimChanges(ledger, owner);
  parkedRecord.remove(ledger, owner);
  // After a conflict the pins stay, since a file cannot hold both sides of every kind of conflict.
  for (const commit of conflicts.length > 0 ? [] : parked.commits)
    await repository.attempt('update-ref', '-d', pinnedAs(owner, 'parked', commit));
  const restored = `Restored ${plural(parked.files.length, 'parked file')}: ${listSome(parked.files)}.`;
  return [restored, ...(conflicts.length > 0 ? [`Resolve the conflicts in ${listSome(conflicts)}.`] : [])];
}

/** Notes that the uncommitted changes are the ticket's own, where no branch of its own shows that. */
export const claimChanges = (ledger: Ledger, id: string): void => replaceFile(ledger, paths.stamp(id, 'carried'), '');

/** The files in which the uncommitted changes would conflict if they were taken to another commit. */
export const conflictsIfCarried = (repository: Git, target: string): Promise<string[]> =>
  withKeptTree(repository, async (theirs) => {
    const [base, ours] = [await treeWithout(repository, 'HEAD', LEDGER), await treeWithout(repository, target, LEDGER)];
    return (await mergeTrees(repository, { base, ours, theirs })).conflicts;
  });

/** Restores the parked work of the ticket in progress or, with no ticket, the changes that belong to none. */
export async function restoreParked(ledger: Ledger, query: string | undefined, options: { markers?: boolean }) {
  assertWritable(ledger);
  const ticket = query === undefined ? undefined : openTicket(ledger, query, ['in-progress']);
  const owner = ticket?.id ?? LOOSE;
  if (!parkedRecord.read(ledger, owner)) return [`Nothing is parked ${ticket ? `for ${owner}` : 'outside a ticket'}.`];
  const git = new Git(ticket ? workdirOf(ledger, ticket) : ledger.workdir);
  await assertNoObstacle(git);
  if (ticket?.branch && (await git.currentBranch()) !== ticket.branch)
    throw new Refusal('git', `The work belongs on ${ticket.branch}. "ct2 git-start ${owner}" restores it there.`);
  return unpark(ledger, git, owner, options);
}
