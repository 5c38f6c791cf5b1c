/** Brings parked work back, byte for byte where the code has not changed under it. */
import path from 'node:path';
import { LEDGER } from '../../../ledger/model/paths';
import { Refusal } from '../../../ledger/model/problem';
import type { WritableLedger } from '../../../ledger/reader/ledger';
import { LOOSE, parkedRecord } from '../../../ledger/records/checkout-records';
import { listSome, plural } from '../../../ledger/text/lines';
import { openTicket } from '../../../ledger/tickets/catalog';
import { foldersAbove, lstatOf } from '../../../system/files';
import { Git } from '../../../system/git';
import { diffTrees, listTree, setIndexEntries } from '../../../system/tree-entries';
import { mergeTrees, treeWithout } from '../../../system/trees';
import { rootOf } from '../../../system/worktrees';
import { assertGitState } from './git-state';
import { rewriteFiles } from './guard';
import { ParkedCopy } from './parked-copies';
import { checkOutTree, claimChanges, type Parked, withKeptTree } from './parking';
import { pinnedAs } from './pins';
import type { StepReport } from './step-report';
import { enterWorkdir } from './workdir';

/** What was staged is staged again. False if that does not fit the index as it is now. */
export async function restage(git: Git, { commit, intended }: ParkedCopy): Promise<boolean> {
  const ours = await git.run('write-tree');
  const { tree, conflicts } = await mergeTrees(git, { base: `${commit}^`, ours, theirs: `${commit}^2` });
  if (conflicts.length === 0) await setIndexEntries(git, await diffTrees(git, ours, tree));
  const present = intended.filter((file) => lstatOf(path.join(git.cwd, file))).map((file) => `:(literal)${file}`);
  await git.runOn(present, 'add', '--intent-to-add', '--force', '--pathspec-from-file=-', '--pathspec-file-nul');
  return conflicts.length === 0;
}

/** Writes a merge of parked work, and then gives each file the bytes and the mode that it had. */
async function writeParked(git: Git, from: string, to: string, copies: ParkedCopy[]): Promise<string[]> {
  const merged = await listTree(git, to);
  const sources = new Map<string, { copy: ParkedCopy; isMerged: boolean }>();
  const newFolders = new Map<string, ParkedCopy>();
  for (const copy of copies) {
    const parked = await listTree(git, copy.commit);
    for (const file of copy.files.filter((each) => merged.get(each)?.mode === parked.get(each)?.mode)) {
      sources.set(file, { copy, isMerged: merged.get(file)?.id !== parked.get(file)?.id });
      for (const folder of foldersAbove(file))
        if (!lstatOf(path.join(git.cwd, folder))?.isDirectory()) newFolders.set(folder, copy);
    }
  }
  const advice = 'The work stays parked until you move that away.';
  return rewriteFiles(git, { from, to, also: [...sources.keys()], dropsRules: true, advice }, async () => {
    await checkOutTree(git, from, to);
    for (const [file, source] of sources) source.copy.restore(git.cwd, file, source);
    for (const [folder, copy] of newFolders) copy.restoreFolder(git.cwd, folder);
  });
}

export interface UnparkOptions {
  /** Write conflicts into the files. */
  markers?: boolean;
  /** What was parked earlier, and is to stay so. */
  except?: Parked;
}

/** Restores all that is parked or, on a conflict, nothing. */
export async function unpark(
  ledger: WritableLedger,
  checkout: Git,
  owner: string,
  { markers, except }: UnparkOptions = {},
): Promise<StepReport> {
  const parked = parkedRecord.read(ledger, owner);
  const commits = parked?.commits.filter((commit) => !except?.commits.includes(commit)) ?? [];
  if (!parked || commits.length === 0) return { notes: [], warnings: [] };
  const repository = checkout.in(await rootOf(checkout));
  const copies = await Promise.all(commits.map((commit) => ParkedCopy.of(repository, commit)));
  const conflicts: string[] = [];
  const warnings = await withKeptTree(repository, async (current, git) => {
    let tree = current;
    for (const commit of commits) {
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
    return writeParked(git, current, tree, copies);
  });
  const unstaged: string[] = [];
  for (const copy of copies) if (!(await restage(repository, copy))) unstaged.push(copy.commit);
  if (owner !== LOOSE) claimChanges(ledger, owner);
  if (except) parkedRecord.write(ledger, owner, except);
  else parkedRecord.remove(ledger, owner);

  for (const copy of copies) {
    warnings.push(...(await copy.discard(repository)));
    if (unstaged.includes(copy.commit))
      warnings.push(
        `What was staged no longer fits, so it is not staged again. "git show ${copy.commit.slice(0, 12)}^2" shows it.`,
      );
    // After a conflict the pins stay, since a file cannot hold both sides of every kind of conflict.
    else if (conflicts.length === 0)
      await repository.attempt('update-ref', '-d', pinnedAs(owner, 'parked', copy.commit));
  }
  const files = parked.files.filter((file) => !except?.files.includes(file));
  const restored = `Restored ${plural(files.length, 'parked file')}: ${listSome(files)}.`;
  return {
    notes: [restored, ...(conflicts.length > 0 ? [`Resolve the conflicts in ${listSome(conflicts)}.`] : [])],
    warnings,
  };
}

/** Restores the parked work of the ticket in progress or, with no ticket, the changes that belong to none. */
export async function restoreParked(
  ledger: WritableLedger,
  query: string | undefined,
  options: UnparkOptions,
): Promise<StepReport> {
  const ticket = query === undefined ? undefined : openTicket(ledger, query, ['in-progress']);
  const owner = ticket?.id ?? LOOSE;
  if (!parkedRecord.read(ledger, owner))
    return { notes: [`Nothing is parked ${ticket ? `for ${owner}` : 'outside a ticket'}.`], warnings: [] };
  const git = new Git(ticket ? enterWorkdir(ledger, ticket) : ledger.workdir);
  await assertGitState(git);
  if (ticket?.branch && (await git.currentBranch()) !== ticket.branch)
    throw new Refusal('git', `The work belongs on ${ticket.branch}. "ct2 git-start ${owner}" restores it there.`);
  return unpark(ledger, git, owner, options);
}
