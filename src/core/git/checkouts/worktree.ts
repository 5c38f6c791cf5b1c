/** A worktree of its own for a ticket. */
import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../../ledger/reader/ledger';
import { newWorktreeRecord, worktreeRecord } from '../../../ledger/records/checkout-records';
import { ownerRecord } from '../../../ledger/records/running';
import { listSome } from '../../../ledger/text/lines';
import type { Ticket } from '../../../ledger/tickets/ticket';
import { describeError } from '../../../system/errors';
import { isSameFolder } from '../../../system/files';
import { Git } from '../../../system/git';
import { gitPlaceOf, MADE_BY_CT2 } from '../../../system/git-folder';
import { linkOf, releaseForeignWorktrees } from '../../../system/worktree-links';
import { checkoutOf, oneWorktreeAtATime, rootOf, twinIn } from '../../../system/worktrees';
import { baseBranch } from '../branches/branches';
import { branchProblem, ensureBranch } from '../branches/create-branch';
import { assertGitState } from '../files/git-state';
import { removeWorktree, switchBranch } from '../files/guard';
import { park, uncommittedFiles } from '../files/parking';
import { addTo, type StepReport } from '../files/step-report';
import { unpark } from '../files/unparking';
import { lostWorktree, reconnectWorktree, worktreeFolderOf } from '../files/workdir';
import { type Twins, twinsOf } from '../setup/checkout';
import { copyLocalFiles, shareCryptKey } from '../setup/local-files';
import { fillSubmodules } from '../setup/submodules';

export interface OpenedWorktree extends StepReport {
  /** The project's folder in it. */
  path: string;
  /** It was made just now, and may need setting up. */
  created: boolean;
}

/** The project's own repository, if the ticket can have a worktree there. Nothing is changed. */
export async function repositoryForWorktree(ledger: Ledger, ticket: Ticket): Promise<Git> {
  const git = await Git.open(ledger.project);
  if (!git || ledger.config.gitStrategy !== 'branch-per-ticket' || !(await git.resolve('HEAD')))
    throw new Refusal('git', 'A worktree needs a git repository with a commit, and git_strategy: branch-per-ticket.');
  const problem = await branchProblem(ledger, git, ticket);
  if (problem) throw new Refusal('git', problem.message);
  return git;
}

/** A branch can be checked out only once, so the main checkout lets go of it. Its uncommitted work goes along. */
async function vacate(ledger: WritableLedger, git: Git, ticket: Ticket): Promise<StepReport> {
  await assertGitState(git);
  const base = await baseBranch(ledger, git);
  await park(ledger, git, ticket.id);
  try {
    return { notes: [`${git.cwd} is now on ${base}.`], warnings: await switchBranch(git, base) };
  } catch (error) {
    await unpark(ledger, git, ticket.id);
    throw new Refusal(
      'git',
      `${ticket.branch} is checked out here, and this folder could not go to ${base}. ${describeError(error)}`,
    );
  }
}

const markerOf = (root: string): string => path.join(gitPlaceOf(root)!.gitFolder, MADE_BY_CT2);

function freeFolder(wanted: string): string {
  for (let count = 1; ; count++) {
    const root = count === 1 ? wanted : `${wanted}-${count}`;
    if (!fs.existsSync(root)) return root;
  }
}

async function addWorktree(ledger: WritableLedger, git: Git, { id, stem }: Ticket, branch: string): Promise<string> {
  const root = freeFolder(path.join(worktreeFolderOf(ledger, await rootOf(git)), stem));
  newWorktreeRecord.write(ledger, id, { root });
  const { ok, failure } = await git.attempt('worktree', 'add', '--quiet', '--no-checkout', root, branch);
  if (ok) return root;
  newWorktreeRecord.remove(ledger, id);
  throw new Refusal(
    'git',
    `Git could not make ${root}: ${failure}. worktree_folder in harness.yaml names another place.`,
  );
}

/** Apart from making the worktree, since a filter may need its key first. It also finishes one that a kill left empty. */
async function checkOutFiles(twins: Twins): Promise<void> {
  const { git, user } = twins;
  fs.writeFileSync(markerOf(git.cwd), user.cwd);
  if (fs.existsSync(path.join(gitPlaceOf(git.cwd)!.gitFolder, 'index'))) return;
  shareCryptKey(twins);
  await git.runWhole('reset', '--quiet', '--hard', '--no-recurse-submodules');
  const head = await git.run('rev-parse', 'HEAD');
  await git.attempt('hook', 'run', '--ignore-missing', 'post-checkout', '--', '0'.repeat(head.length), head, '1');
}

/** Makes the ticket's worktree, or adopts one that has its branch, and restores its parked work there. */
export async function openWorktree(ledger: WritableLedger, ticket: Ticket): Promise<OpenedWorktree> {
  const { id } = ticket;
  if (ticket.state !== 'in-progress' && !ticket.branch)
    throw new Refusal(
      'wrong-state',
      `${ticket.name} has no branch yet. "ct2 pickup --ticket ${id} --worktree" starts it.`,
    );
  const git = await repositoryForWorktree(ledger, ticket);
  reconnectWorktree(ledger, id);
  const known = worktreeRecord.read(ledger, id);
  const opened: OpenedWorktree = {
    branch: ticket.branch,
    path: known?.workdir ?? '',
    created: false,
    notes: [],
    warnings: [],
  };

  if (!known || lostWorktree(ledger, id)) {
    if (known && linkOf(ledger.project, known.root) === 'foreign')
      opened.warnings.push(
        `This project is a copy, so ${id} gets a worktree of its own. Work that is uncommitted in ${known.root} stays there.`,
      );
    if (known) await unregister(git, known.root);
    const { branch, root } = await oneWorktreeAtATime(async () => {
      const { branch, warnings } = await ensureBranch(ledger, git, ticket);
      opened.warnings.push(...warnings);
      const [mainRoot, holder] = [await rootOf(git), await checkoutOf(git, branch)];
      if (holder === mainRoot) addTo(opened, await vacate(ledger, git, ticket));
      releaseForeignWorktrees(git.cwd);
      return { branch, root: holder && holder !== mainRoot ? holder : await addWorktree(ledger, git, ticket, branch) };
    });
    const planned = newWorktreeRecord.read(ledger, id)?.root;
    const made = planned !== undefined && isSameFolder(planned, root);
    if (made) await checkOutFiles(await twinsOf(ledger, root));
    Object.assign(opened, { branch, created: made, path: await twinIn(git, root) });
    worktreeRecord.write(ledger, id, { root: fs.realpathSync(root), workdir: opened.path, made, marked: made });
  }
  if (newWorktreeRecord.read(ledger, id)) newWorktreeRecord.remove(ledger, id);
  if (worktreeRecord.read(ledger, id)?.made) {
    fs.mkdirSync(opened.path, { recursive: true });
    const twins = await twinsOf(ledger, opened.path);
    opened.warnings.push(...(await fillSubmodules(twins.git, twins.user)));
    await copyLocalFiles(twins);
  }
  return addTo(opened, await unpark(ledger, new Git(opened.path), id));
}

/** Has git forget a worktree that is gone, or that is another project's. No working file is touched. */
async function unregister(git: Git, root: string): Promise<void> {
  releaseForeignWorktrees(git.cwd);
  if (!fs.existsSync(root)) await git.attempt('worktree', 'remove', root);
}

/** Removes the worktree unless it holds work that its branch lacks. One that the user made is only forgotten. */
export async function closeWorktree(ledger: WritableLedger, { id }: { id: string }): Promise<StepReport> {
  reconnectWorktree(ledger, id);
  const known = worktreeRecord.read(ledger, id);
  if (!known) return { notes: [], warnings: [] };
  const { root, made, marked } = known;
  const git = new Git(ledger.project);
  const isLost = lostWorktree(ledger, id) !== undefined;
  const closed: StepReport = { notes: [`${id} no longer uses ${root}.`], warnings: [] };
  if (isLost) await unregister(git, root);
  else if (made && (!marked || fs.existsSync(markerOf(root)))) {
    await assertGitState(new Git(root));
    const files = await uncommittedFiles(new Git(root));
    if (files.length > 0)
      throw new Refusal('git', `The worktree ${root} is kept, since it holds uncommitted work: ${listSome(files)}.`);
    const warnings = await oneWorktreeAtATime(() => removeWorktree(git, root));
    Object.assign(closed, { notes: [`Removed the worktree ${root}.`], warnings });
  }
  if (made && !fs.existsSync(root))
    await oneWorktreeAtATime(() => fs.promises.rmdir(path.dirname(root))).catch(() => 'It holds other worktrees.');
  worktreeRecord.remove(ledger, id);
  if (ownerRecord.read(ledger, id)?.owner === 'parallel') ownerRecord.write(ledger, id, { owner: 'person' });
  return closed;
}
