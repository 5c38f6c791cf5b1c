import { paths } from '../../../ledger/model/paths';
import { inFile, type Problem, Refusal } from '../../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../../ledger/reader/ledger';
import { LOOSE, parkedRecord } from '../../../ledger/records/checkout-records';
import { listSome } from '../../../ledger/text/lines';
import { Catalog, openTicket } from '../../../ledger/tickets/catalog';
import type { Ticket } from '../../../ledger/tickets/ticket';
import { describeError } from '../../../system/errors';
import { Git } from '../../../system/git';
import { checkoutOf, rootOf } from '../../../system/worktrees';
import { baseBranch, NOT_A_REPOSITORY, unusedStrategy } from '../branches/branches';
import { branchProblem, ensureBranch } from '../branches/create-branch';
import { gitStateError } from '../files/git-state';
import { switchBranch } from '../files/guard';
import { ownerOfChanges } from '../files/owner';
import { claimChanges, conflictsIfCarried, park, uncommittedFiles } from '../files/parking';
import { addTo, skipped, type StepReport } from '../files/step-report';
import { unpark } from '../files/unparking';
import { lostWorktree, reconnectWorktree, workdirOf } from '../files/workdir';
import { recordLandings } from './after-landing';

export interface StartOptions {
  /** What becomes of uncommitted changes that are not the ticket's. Without it, tracked ones stop the start. */
  changes?: 'carry' | 'park';
  /** The commit that a new branch starts from, in place of the base. */
  from?: string;
}

/** Uncommitted changes that would be mixed into the ticket if it started here. */
export async function unrelatedChanges(ledger: Ledger, git: Git, ticket: Ticket, { untracked = true } = {}) {
  const areOwn =
    ledger.config.gitStrategy === 'branch-per-ticket'
      ? ticket.branch && (await git.currentBranch()) === ticket.branch
      : ledger.exists(paths.stamp(ticket.id, 'carried'));
  return areOwn ? [] : uncommittedFiles(git, { untracked });
}

/** What would stop `git-start`. Nothing is changed, so it can be asked before the ticket moves. */
export async function startProblems(
  ledger: Ledger,
  ticket: Ticket,
  { changes, advice }: StartOptions & { advice?: string } = {},
): Promise<Problem[]> {
  const refuse = (code: string, message: string) => [{ code, message, line: ticket.front.lineOf('branch') }];
  const lost = lostWorktree(ledger, ticket.id);
  if (lost) return refuse('worktree_removed', lost);
  const { gitStrategy } = ledger.config;
  const isNeeded = gitStrategy !== 'none' || changes || parkedRecord.read(ledger, ticket.id);
  const git = isNeeded ? await Git.open(workdirOf(ledger, ticket)) : undefined;
  if (!git) return [];
  const stateError = await gitStateError(git);
  if (stateError) return refuse('git_state', stateError);

  if (gitStrategy === 'branch-per-ticket') {
    const problem = await branchProblem(ledger, git, ticket);
    if (problem) return [problem];
    const holder = ticket.branch && (await checkoutOf(git, ticket.branch));
    if (holder && holder !== (await rootOf(git)))
      return refuse(
        'branch_elsewhere',
        `${ticket.branch} is checked out in ${holder}. "ct2 worktree ${ticket.id}" works on it there.`,
      );
  }
  const files = changes ? [] : await unrelatedChanges(ledger, git, ticket, { untracked: false });
  return files.length === 0 ? [] : refuse('clean_tree', mixedIn(files, advice));
}

export const mixedIn = (
  files: string[],
  advice = 'Add --carry to take them along, or --park to set them aside.',
): string => `These uncommitted changes would be mixed into the ticket: ${listSome(files)}. ${advice}`;

async function parkUnrelated(ledger: WritableLedger, git: Git): Promise<string[]> {
  const owner = await ownerOfChanges(ledger, git);
  const files = await park(ledger, git, owner?.id ?? LOOSE);
  const way = owner ? `They return when ${owner.id} is picked up.` : '"ct2 unpark" restores them.';
  return files.length > 0 ? [`Parked ${listSome(files)}. ${way}`] : [];
}

export async function assertCarriable(git: Git, target: string, name = target): Promise<void> {
  const conflicts = await conflictsIfCarried(git, target);
  if (conflicts.length === 0) return;
  const files = listSome(conflicts);
  throw new Refusal(
    'git',
    `The changes to ${files} build on this branch, and would conflict on ${name}. They stay here.`,
  );
}

async function switchTo(
  ledger: WritableLedger,
  git: Git,
  ticket: Ticket,
  branch: string,
  carry: boolean,
): Promise<string[]> {
  if ((await git.currentBranch()) === branch) return [];
  // Git carries changes only in files that the two branches have in common.
  const byParking = carry && (await git.resolve('HEAD')) !== (await git.localBranch(branch));
  if (byParking) {
    await assertCarriable(git, `refs/heads/${branch}`, branch);
    await park(ledger, git, ticket.id);
  }
  const parked = byParking ? ` Your changes are parked, and "ct2 git-start ${ticket.id}" restores them.` : '';
  return switchBranch(git, branch).catch((error) => {
    throw new Refusal('git', `Git could not switch branches. ${describeError(error)}${parked}`);
  });
}

async function branchToUse(
  ledger: WritableLedger,
  git: Git,
  ticket: Ticket,
  from: string | undefined,
): Promise<StepReport> {
  if (ledger.config.gitStrategy === 'none') return unusedStrategy(ledger.config);
  if (ledger.config.gitStrategy === 'branch-per-ticket') {
    const { branch, warnings } = await ensureBranch(ledger, git, ticket, from);
    return { branch, notes: [branch], warnings };
  }
  const base = await baseBranch(ledger, git);
  return (await git.currentBranch()) === base || (await git.localBranch(base))
    ? { branch: base, notes: [base], warnings: [] }
    : skipped(`There is no local branch ${base}. Set git_default_base.`);
}

/** Checks out the branch on which a ticket in progress is built, making it if need be, and restores its parked work. */
export async function startBranch(
  ledger: WritableLedger,
  query: string,
  options: StartOptions = {},
): Promise<StepReport> {
  const usesGit = ledger.config.gitStrategy !== 'none';
  if (!usesGit && new Catalog(ledger).matching(query).every(({ state }) => state !== 'in-progress'))
    return unusedStrategy(ledger.config);
  if (!(await Git.open(ledger.workdir))) return usesGit ? skipped(NOT_A_REPOSITORY) : unusedStrategy(ledger.config);
  const ticket = openTicket(ledger, query, ['in-progress']);
  reconnectWorktree(ledger, ticket.id);
  const problems = await startProblems(ledger, ticket, options);
  if (problems.length > 0)
    throw new Refusal('git', `The branch of ${ticket.name} cannot be started.`, inFile(ticket.path, problems));

  const git = new Git(workdirOf(ledger, ticket));
  const changes = options.changes && (await unrelatedChanges(ledger, git, ticket)).length > 0 && options.changes;
  const outcome = await branchToUse(ledger, git, ticket, options.from);
  if (changes === 'park') outcome.notes.push(...(await parkUnrelated(ledger, git)));
  if (outcome.branch)
    outcome.warnings.push(...(await switchTo(ledger, git, ticket, outcome.branch, changes === 'carry')));
  if (changes === 'carry') claimChanges(ledger, ticket.id);
  addTo(outcome, await unpark(ledger, git, ticket.id));
  // Starting has fetched, so this is when merges made elsewhere come to light.
  return addTo(outcome, await recordLandings(ledger));
}
