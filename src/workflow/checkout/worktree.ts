/** A worktree of its own for a ticket. It lies beside the repository, where no test runner or linter will find it. */
import fs from 'node:fs';
import path from 'node:path';
import type { Ledger } from '../../ledger/ledger';
import { Refusal } from '../../ledger/problem';
import { assertWritable } from '../../ledger/protocol';
import { worktreeRecord } from '../../ledger/records/whereabouts';
import { listSome } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import { isSamePath } from '../../system/files';
import { Git } from '../../system/git';
import { checkoutOf, listWorktrees, rootOf, twinIn } from '../../system/worktrees';
import { baseBranch, type Delivery } from '../delivery/branches';
import { branchProblem, ensureBranch } from '../delivery/cut';
import { assertNoObstacle } from './obstacles';
import { park, uncommittedFiles, unpark } from './parking';
import { lostWorktree } from './workdir';

export interface OpenedWorktree extends Delivery {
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
async function vacate(ledger: Ledger, git: Git, ticket: Ticket): Promise<string> {
  await assertNoObstacle(git);
  const base = await baseBranch(ledger, git);
  await park(ledger, git, ticket.id);
  const { ok, failure } = await git.attempt('switch', '--quiet', '--end-of-options', base);
  if (ok) return `${git.cwd} is now on ${base}.`;
  await unpark(ledger, git, ticket.id);
  throw new Refusal('git', `${ticket.branch} is checked out here, and git could not switch to ${base}: ${failure}`);
}

function usualFolder(ledger: Ledger, mainRoot: string, { stem }: Ticket): string {
  const { worktreeFolder } = ledger.config;
  return path.join(worktreeFolder ? ledger.absolute(worktreeFolder) : `${mainRoot}.worktrees`, stem);
}

function freeFolder(wanted: string): string {
  for (let count = 1; ; count++) {
    const root = count === 1 ? wanted : `${wanted}-${count}`;
    if (!fs.existsSync(root)) return root;
  }
}

/** Makes the ticket's worktree, or adopts one that has its branch, and restores its parked work there. */
export async function openWorktree(ledger: Ledger, ticket: Ticket): Promise<OpenedWorktree> {
  assertWritable(ledger);
  const { id } = ticket;
  if (ticket.state !== 'in-progress' && !ticket.branch)
    throw new Refusal(
      'wrong-state',
      `${ticket.name} has no branch yet. "ct2 pickup --ticket ${id} --worktree" starts it.`,
    );
  const git = await repositoryForWorktree(ledger, ticket);
  const known = worktreeRecord.read(ledger, id);
  const opened: OpenedWorktree = {
    branch: ticket.branch,
    path: known?.workdir ?? '',
    created: false,
    notes: [],
    warnings: [],
  };

  if (!known || lostWorktree(ledger, id)) {
    if (known) await git.attempt('worktree', 'remove', known.root);
    const { branch, warnings } = await ensureBranch(ledger, git, ticket);
    const [mainRoot, holder] = [await rootOf(git), await checkoutOf(git, branch)];
    const created = holder === undefined || holder === mainRoot;
    if (holder === mainRoot) opened.notes.push(await vacate(ledger, git, ticket));
    const usual = usualFolder(ledger, mainRoot, ticket);
    const root = created ? freeFolder(usual) : holder;
    const added = created ? await git.attempt('worktree', 'add', '--quiet', root, branch) : undefined;
    if (added?.ok === false)
      throw new Refusal(
        'git',
        `Git could not make ${root}: ${added.failure}. worktree_folder in harness.yaml names another place.`,
      );
    // One in our usual place is ours, from a command that was killed before it could say so.
    const made = created || isSamePath(root, usual);
    Object.assign(opened, { branch, warnings, created: made, path: await twinIn(git, root) });
    worktreeRecord.write(ledger, id, { root: fs.realpathSync(root), workdir: opened.path, made });
  }
  opened.notes.push(...(await unpark(ledger, new Git(opened.path), id)));
  return opened;
}

/** Removes the worktree unless it holds work that its branch lacks. One that the user made is only forgotten. */
export async function closeWorktree(ledger: Ledger, { id }: { id: string }): Promise<string[]> {
  assertWritable(ledger);
  const known = worktreeRecord.read(ledger, id);
  if (!known) return [];
  const { root, made } = known;
  const git = new Git(ledger.project);
  const isLost = lostWorktree(ledger, id) !== undefined;
  if (made && !isLost) {
    await assertNoObstacle(new Git(root));
    const files = await uncommittedFiles(new Git(root));
    if (files.length > 0)
      throw new Refusal('git', `The worktree ${root} is kept, since it holds uncommitted work: ${listSome(files)}.`);
  }
  if ((made || isLost) && (await listWorktrees(git)).some((each) => isSamePath(each.root, root))) {
    const { ok, failure } = await git.attempt('worktree', 'remove', root);
    if (!ok) throw new Refusal('git', `The worktree ${root} is kept: ${failure}`);
    await fs.promises.rmdir(path.dirname(root)).catch(() => 'It holds other worktrees.');
  }
  worktreeRecord.remove(ledger, id);
  return [made && !isLost ? `Removed the worktree ${root}.` : `${id} no longer uses ${root}.`];
}
