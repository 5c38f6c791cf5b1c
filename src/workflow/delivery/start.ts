import type { Ledger } from '../../ledger/ledger';
import { inFile, type Problem, Refusal } from '../../ledger/problem';
import { assertWritable } from '../../ledger/protocol';
import { listSome } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { ALL_CODE } from '../proof/fingerprint';
import {
  baseBranch,
  type Delivery,
  derivedBranch,
  NOT_A_REPOSITORY,
  recordBranchOrigin,
  recordOnTicket,
  skipped,
  unusedStrategy,
} from './branches';

/** What would stop `git-start`. Nothing is changed, so it can be asked before the ticket moves. */
export async function startProblems(ledger: Ledger, ticket: Ticket): Promise<Problem[]> {
  const git = ledger.config.gitStrategy === 'none' ? undefined : await Git.open(ledger.workdir);
  if (!git) return [];
  const refuse = (code: string, message: string) => [{ code, message, line: ticket.front.lineOf('branch') }];

  if (ledger.config.gitStrategy === 'branch-per-ticket') {
    const branch = ticket.branch ?? derivedBranch(ledger.config, ticket);
    if (!(await git.isBranchName(branch)))
      return refuse('branch_name', `Git does not accept "${branch}" as a branch. Set another in branch.`);
    // Changes on the ticket's own branch are its own work.
    if (ticket.branch && (await git.currentBranch()) === branch) return [];
  }
  const changes = await git.paths(
    'status',
    '--porcelain',
    '-z',
    '--untracked-files=no',
    '--no-renames',
    '--',
    ...ALL_CODE,
  );
  if (changes.length === 0) return [];
  const files = listSome(changes.map((entry) => entry.slice(3)));
  return refuse(
    'clean_tree',
    `These uncommitted changes would be mixed into the ticket: ${files}. Commit or stash them first.`,
  );
}

async function switchBranch(git: Git, ...args: string[]): Promise<void> {
  const { ok, failure } = await git.attempt('switch', '--quiet', ...args);
  if (!ok) throw new Refusal('git', `Git could not switch branches: ${failure}`);
}

async function freeName(git: Git, wanted: string): Promise<string> {
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted}-${count}`;
    if (!(await git.localBranch(name)) && !(await git.originBranch(name))) return name;
  }
}

/** The branch does not track the base, or a bare `git push` could aim at it. */
async function cutFromBase(git: Git, branch: string, base: string): Promise<string[]> {
  const [local, origin] = await Promise.all([git.localBranch(base), git.originBranch(base)]);
  const start = origin ?? local;
  await switchBranch(git, '--no-track', '--create', branch, ...(start ? [start] : []));
  if (!start) return [`There is no branch ${base}, so ${branch} starts from HEAD.`];
  const behind = origin && local && !(await git.isAncestor(local, origin));
  return behind
    ? [`${base} has commits that origin lacks, and ${branch} starts without them. "git merge ${base}" brings them in.`]
    : [];
}

async function returnToBase(git: Git, base: string): Promise<Delivery> {
  if ((await git.currentBranch()) !== base) {
    if (!(await git.localBranch(base))) return skipped(`There is no local branch ${base}. Set git_default_base.`);
    await switchBranch(git, '--end-of-options', base);
  }
  return { branch: base, notes: [base], warnings: [] };
}

/** Checks out the branch on which a ticket in progress is built, making it if need be. */
export async function startBranch(ledger: Ledger, query: string): Promise<Delivery> {
  assertWritable(ledger);
  if (ledger.config.gitStrategy === 'none') return unusedStrategy(ledger.config);
  const git = await Git.open(ledger.workdir);
  if (!git) return skipped(NOT_A_REPOSITORY);
  const ticket = openTicket(ledger, query, ['in-progress']);
  const problems = await startProblems(ledger, ticket);
  if (problems.length > 0)
    throw new Refusal('git', `The branch of ${ticket.name} cannot be started.`, inFile(ticket.path, problems));

  const base = await baseBranch(ledger, git);
  if (ledger.config.gitStrategy === 'direct-to-main') return returnToBase(git, base);

  const warnings: string[] = [];
  const isHere =
    ticket.branch && ((await git.localBranch(ticket.branch)) || (await git.currentBranch()) === ticket.branch);
  if (!isHere && (await git.hasOrigin()) && !(await git.succeeds('fetch', '--quiet', '--prune', 'origin'))) {
    warnings.push('origin could not be reached, so the branch starts from what was last fetched.');
  }
  const branch = ticket.branch ?? (await freeName(git, derivedBranch(ledger.config, ticket)));
  const isNew = !isHere && !(await git.originBranch(branch));
  recordBranchOrigin(ledger, ticket, branch, isNew ? 'started' : 'adopted');
  // Recorded first, so that a second try after a failure takes the same name.
  await recordOnTicket(ledger, ticket, 'branch', branch);

  if (isNew) warnings.push(...(await cutFromBase(git, branch, base)));
  else if (!isHere) await switchBranch(git, '--create', branch, '--track', `origin/${branch}`);
  else if ((await git.currentBranch()) !== branch) await switchBranch(git, branch);
  return { branch, notes: [branch], warnings };
}
