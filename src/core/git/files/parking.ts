/**
 * Sets uncommitted work aside. The work is pinned and recorded before a file is touched, and a
 * second parking joins the first, so being killed at any point loses nothing.
 */
import fs from 'node:fs';
import path from 'node:path';
import { LEDGER, paths } from '../../../ledger/model/paths';
import { Refusal } from '../../../ledger/model/problem';
import type { WritableLedger } from '../../../ledger/reader/ledger';
import { parkedRecord } from '../../../ledger/records/checkout-records';
import { replaceFile } from '../../../ledger/store/disk';
import { randomHex } from '../../../ledger/text/stamps';
import { foldersAbove, lstatOf } from '../../../system/files';
import type { Git } from '../../../system/git';
import {
  diffTrees,
  isRepository,
  listTree,
  reversed,
  setIndexEntries,
  treeWithChanges,
  unrecoverable,
} from '../../../system/tree-entries';
import { mergeTrees, privateCommit, treeWithout } from '../../../system/trees';
import { withWorkingTree } from '../../../system/working-tree';
import { rootOf } from '../../../system/worktrees';
import { ALL_CODE } from './fingerprint';
import { rewriteFiles } from './guard';
import { ParkedCopy } from './parked-copies';
import { pin } from './pins';

const MAX_NAMED_FILES = 200;

export type Parked = NonNullable<ReturnType<typeof parkedRecord.read>>;

/** Lends the tree of the working files, and a Git whose index holds that tree. */
export const withKeptTree = <T>(git: Git, use: (tree: string, git: Git) => Promise<T>): Promise<T> =>
  withWorkingTree(git, { without: LEDGER, keep: true }, use);

/** Git stops before it writes anything if a file is no longer as it was in `from`. Call it inside the guard. */
export const checkOutTree = (git: Git, from: string, to: string): Promise<void> =>
  git.runWhole('read-tree', '--no-recurse-submodules', '-m', '-u', from, to);

/** Each is two letters of state, a space and a path. */
const statusOf = (git: Git, untracked: boolean): Promise<string[]> =>
  git.paths(
    'status',
    '--porcelain',
    '-z',
    `--untracked-files=${untracked ? 'normal' : 'no'}`,
    '--no-renames',
    '--',
    ...ALL_CODE,
  );

export const uncommittedFiles = async (git: Git, { untracked = true } = {}): Promise<string[]> =>
  (await statusOf(git, untracked)).map((entry) => entry.slice(3));

export function addParked(ledger: WritableLedger, owner: string, { commits, files }: Parked): void {
  const earlier = parkedRecord.read(ledger, owner);
  parkedRecord.write(ledger, owner, {
    commits: [...new Set([...(earlier?.commits ?? []), ...commits])],
    files: [...new Set([...(earlier?.files ?? []), ...files])].slice(0, MAX_NAMED_FILES),
  });
}

/** A pinned commit in the form of a stash. No two are the same, since each has its own plain copy. */
export async function stashCommit(git: Git, owner: string, head: string, trees: { working: string; staged: string }) {
  const index = await privateCommit(git, trees.staged, [head], 'Staged');
  const commit = await privateCommit(git, trees.working, [head, index], `Parked work of ${owner}\n\n${randomHex()}`);
  await pin(git, owner, 'parked', commit);
  return commit;
}

/** All that is uncommitted. `git` runs at the root, and its index holds `current`, the tree of the working files. */
async function findWork(repository: Git, git: Git, current: string, isChosen: (file: string) => boolean) {
  const changesTo = async (tree: string) =>
    (await diffTrees(git, 'HEAD', tree, ALL_CODE)).filter((change) => isChosen(change.path));
  const edits = (await changesTo(current)).filter(({ from, to }) => !isRepository(to) || (from && !isRepository(from)));
  const staged = await changesTo(await repository.run('write-tree'));
  const [status, edited] = [await statusOf(repository, false), new Set(edits.map((change) => change.path))];
  const withState = (state: string) =>
    status.flatMap((entry) => (entry[1] === state ? entry.slice(3) : [])).filter(isChosen);
  // These differ only in what a filter strips, such as a notebook's output.
  const filtered = await unrecoverable(
    git,
    current,
    withState('M').filter((file) => !edited.has(file)),
  );
  const files = [...new Set([...edited, ...staged.map((change) => change.path), ...filtered])];
  const misnamed = files.find((file) => file.includes('\uFFFD') && !lstatOf(path.join(git.cwd, file)));
  if (misnamed)
    throw new Refusal('git', `The name of ${misnamed} is not valid UTF-8, so it cannot be kept safe. Rename it.`);
  const saved = [...edits.filter(({ to }) => to && !isRepository(to)).map((change) => change.path), ...filtered];
  return { edits, staged, filtered, files, saved, intended: withState('A') };
}

async function storeWork(git: Git, owner: string, work: Awaited<ReturnType<typeof findWork>>): Promise<string> {
  const head = await git.run('rev-parse', 'HEAD');
  const working = await treeWithChanges(git, await treeWithout(git, head, LEDGER), work.edits);
  const commit = await stashCommit(git, owner, head, {
    working,
    staged: await treeWithChanges(git, head, work.staged),
  });
  (await ParkedCopy.of(git, commit)).write(git.cwd, work.saved, work.intended);
  return commit;
}

/** Stores the uncommitted work as parking would, and leaves it where it is. Returns its commit. */
export async function captureWork(checkout: Git, owner: string): Promise<string> {
  const repository = checkout.in(await rootOf(checkout));
  return withKeptTree(repository, async (current, git) =>
    storeWork(git, owner, await findWork(repository, git, current, () => true)),
  );
}

/**
 * Returns the files that it parked. Ignored files and nested repositories stay, as does everything in a repository with
 * no commit. `only` names files as from the folder that `checkout` runs in.
 */
export async function park(ledger: WritableLedger, checkout: Git, owner: string, only?: string[]): Promise<string[]> {
  const head = await checkout.resolve('HEAD');
  if (!head) return [];
  const [repository, prefix] = [checkout.in(await rootOf(checkout)), await checkout.run('rev-parse', '--show-prefix')];
  const chosen = only && new Set(only.map((file) => path.posix.join(prefix, file)));
  const isChosen = (file: string) => !chosen || [file, ...foldersAbove(file)].some((each) => chosen.has(each));

  return withKeptTree(repository, async (current, git) => {
    const work = await findWork(repository, git, current, isChosen);
    const { edits, filtered, files, saved } = work;
    if (files.length === 0) return [];
    const left = await treeWithChanges(git, current, reversed(edits));
    const advice = 'Commit the change that it is part of, or move it away, and try again.';
    await rewriteFiles(git, { from: current, to: left, saved, advice }, async () => {
      addParked(ledger, owner, { commits: [await storeWork(git, owner, work)], files });
      await checkOutTree(git, current, left);
      for (const file of filtered) fs.rmSync(path.join(git.cwd, file));
      await git.runOn(filtered, 'checkout-index', '-z', '--stdin');
      const committed = await listTree(git, head);
      await setIndexEntries(
        repository,
        files.map((file) => ({ path: file, to: committed.get(file) })),
      );
      await repository.attempt('update-index', '-q', '--refresh');
    });
    return files;
  });
}

/** Notes that the uncommitted changes are the ticket's own, where no branch of its own shows that. */
export const claimChanges = (ledger: WritableLedger, id: string): void =>
  replaceFile(ledger, paths.stamp(id, 'carried'), '');

/** The files in which the uncommitted changes would conflict if they were taken to another commit. */
export const conflictsIfCarried = (repository: Git, target: string): Promise<string[]> =>
  withKeptTree(repository, async (theirs) => {
    const [base, ours] = [await treeWithout(repository, 'HEAD', LEDGER), await treeWithout(repository, target, LEDGER)];
    return (await mergeTrees(repository, { base, ours, theirs })).conflicts;
  });
