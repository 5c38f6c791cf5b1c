/** A quick fix was the user's uncommitted work before it was a ticket, and becomes that again when it is dropped. */
import { LEDGER } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { LOOSE, parkedRecord, quickRecord, worktreeRecord } from '../../ledger/records/checkout-records';
import { listSome } from '../../ledger/text/lines';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { describeError } from '../../system/errors';
import type { Git } from '../../system/git';
import { mergeTrees, treeOf, treeWithout } from '../../system/trees';
import { checkoutOf, rootOf } from '../../system/worktrees';
import { baseBranch, forkPoint } from '../git/branches/branches';
import { changedFiles, openRepository } from '../git/files/fingerprint';
import { assertGitState } from '../git/files/git-state';
import { rewriteFiles } from '../git/files/guard';
import { ParkedCopy } from '../git/files/parked-copies';
import { addParked, checkOutTree, stashCommit, withKeptTree } from '../git/files/parking';
import { addTo, type StepReport } from '../git/files/step-report';
import { restage, unpark } from '../git/files/unparking';

export const isQuickFix = (ledger: Ledger, { id, front }: Ticket): boolean =>
  front.text('quick') === 'true' || quickRecord.read(ledger, id) !== undefined;

const HANDED_BACK = 'Its changes are back in your folder, uncommitted.';

/** Takes the index from one commit to another, with whatever is staged. No working file changes. */
const moveIndex = (git: Git, from: string, to: string, ...flags: string[]): Promise<void> =>
  git.runWhole('read-tree', '--no-recurse-submodules', '-m', '-i', ...flags, from, to);

/** Stages again what was staged before the fix was committed. */
async function restoreIndex(ledger: Ledger, git: Git, { id }: Ticket): Promise<void> {
  const work = quickRecord.read(ledger, id)?.work;
  if (!work) return;
  const [root, copy] = [git.in(await rootOf(git)), await ParkedCopy.of(git, work)];
  await restage(root, copy);
  copy.remove();
}

/** Where the fix was committed on the base branch. Only a commit that nobody else can have is undone. */
async function uncommit(ledger: Ledger, git: Git, ticket: Ticket): Promise<string[]> {
  const commit = quickRecord.read(ledger, ticket.id)?.commit;
  if (!commit || !(await git.isAncestor(commit, 'HEAD'))) return [];
  if ((await git.resolve('HEAD')) !== commit || (await git.run('branch', '--remotes', '--contains', commit)))
    return [`Its commit stays, since it has been pushed or built on. "git revert ${commit.slice(0, 12)}" undoes it.`];
  await moveIndex(git, commit, `${commit}^`);
  await git.run('update-ref', '-m', 'ct2: hand back a quick fix', 'HEAD', `${commit}^`, commit);
  await restoreIndex(ledger, git, ticket);
  return [HANDED_BACK];
}

/** Goes from the ticket's branch to `home`, and leaves all that the branch added in the working files. */
function returnTo(repository: Git, home: string, fork: string): Promise<StepReport> {
  return withKeptTree(repository, async (current, git) => {
    const ref = `refs/heads/${home}`;
    const [base, ours] = [await treeWithout(git, fork, LEDGER), await treeWithout(git, ref, LEDGER)];
    const { tree, conflicts } = await mergeTrees(git, { base, ours, theirs: current });
    if (conflicts.length > 0) throw new Refusal('diverged', `They conflict with ${home} in ${listSome(conflicts)}.`);
    await moveIndex(repository, 'HEAD', ref, '--dry-run');
    const warnings = await rewriteFiles(git, { from: current, to: tree }, () => checkOutTree(git, current, tree));
    await moveIndex(repository, 'HEAD', ref);
    await repository.run('symbolic-ref', '-m', 'ct2: hand back a quick fix', 'HEAD', ref);
    return { notes: [`${HANDED_BACK} You are on ${home} again.`], warnings };
  });
}

/** The branch that the fix was made on or, if that has gone, the base. */
async function homeOf(ledger: Ledger, git: Git, ticket: Ticket): Promise<string> {
  const branch = quickRecord.read(ledger, ticket.id)?.branch;
  return branch && (await git.localBranch(branch)) ? branch : baseBranch(ledger, git, ticket);
}

async function handBackBranch(ledger: WritableLedger, git: Git, ticket: Ticket, branch: string): Promise<StepReport> {
  const tip = await git.localBranch(branch);
  const fork = tip && (await forkPoint(ledger, git, ticket, tip));
  if (!tip || !fork) return { notes: [], warnings: [] };
  if ((await git.currentBranch()) === branch) {
    const home = await homeOf(ledger, git, ticket);
    if (await checkoutOf(git, home))
      return { notes: [`Its changes are still in your folder, committed on ${branch}.`], warnings: [] };
    const report = await returnTo(git, home, fork);
    await restoreIndex(ledger, git, ticket);
    return report;
  }
  const [files, record] = [await changedFiles(git, fork, tip), quickRecord.read(ledger, ticket.id)];
  if (files.length === 0) return { notes: [], warnings: [] };
  const trees = { working: await treeWithout(git, tip, LEDGER), staged: await treeOf(git, fork) };
  const commit = record?.commit === tip ? record.work : await stashCommit(git, LOOSE, fork, trees);
  addParked(ledger, LOOSE, { commits: [commit], files });
  return { notes: [], warnings: [] };
}

/** Call it once the ticket is dropped. While this folder is in use for other work, the changes wait as parked. */
export async function handBack(ledger: WritableLedger, ticket: Ticket): Promise<StepReport> {
  const outcome: StepReport = { notes: [], warnings: [] };
  const git = await openRepository(ledger);
  if (!git) return outcome;
  const [earlier, own] = [parkedRecord.read(ledger, LOOSE), parkedRecord.read(ledger, ticket.id)];
  try {
    await assertGitState(git);
    if (ledger.config.gitStrategy === 'branch-per-ticket' && ticket.branch)
      addTo(outcome, await handBackBranch(ledger, git, ticket, ticket.branch));
    else outcome.notes.push(...(await uncommit(ledger, git, ticket)));
    if (own) addParked(ledger, LOOSE, own);
    if (own) parkedRecord.remove(ledger, ticket.id);
    const isBusy =
      (await git.currentBranch()) !== (await homeOf(ledger, git, ticket)) ||
      new Catalog(ledger).files(['in-progress']).some(({ id }) => !worktreeRecord.read(ledger, id));
    if (!isBusy) addTo(outcome, await unpark(ledger, git, LOOSE, { except: earlier }));
    else if (parkedRecord.read(ledger, LOOSE)?.commits.length !== earlier?.commits.length)
      outcome.warnings.push(
        `This folder is in use for other work, so the changes of ${ticket.id} are parked. "ct2 unpark" restores them.`,
      );
  } catch (error) {
    const where = ticket.branch ? ` They are safe on ${ticket.branch}.` : '';
    outcome.warnings.push(`The changes of ${ticket.id} were not handed back. ${describeError(error)}${where}`);
  }
  return outcome;
}
