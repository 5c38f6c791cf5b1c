/** Merges a done ticket's reviewed commit. The merge is made and checked apart, and the base then moves to it in one step. */
import { AdvisedRefusal, Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { autoplanRecord } from '../../ledger/records/autoplan';
import { landFailureRecord } from '../../ledger/records/checkout-records';
import { listSome } from '../../ledger/text/lines';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { describeError } from '../../system/errors';
import { Git } from '../../system/git';
import { userCommit } from '../../system/trees';
import { advanceBranch, usableCheckoutOf } from '../git/branches/advance';
import { baseBranch, divergence, fetchRemote, LAST_LANDING, mergeMethodOf, newestBase } from '../git/branches/branches';
import { withoutClosingKeywords } from '../git/branches/closing-keywords';
import { mergeRemote, mergeTarget } from '../git/branches/fork';
import { Landings, type ReviewedChange } from '../git/branches/landings';
import { mergePullRequest, retargetPullRequest } from '../git/branches/merge-pull-request';
import { pullRequestOf, pushCommit } from '../git/branches/push';
import { stackBelow } from '../git/branches/stack';
import { markLanded } from '../git/checkouts/after-landing';
import { mendedBy } from '../git/checkouts/merge';
import { openRepository } from '../git/files/fingerprint';
import { assertGitState } from '../git/files/git-state';
import { switchBranch } from '../git/files/guard';
import { uncommittedFiles } from '../git/files/parking';
import { addTo, type StepReport } from '../git/files/step-report';
import { lostWorktree } from '../git/files/workdir';
import { doubtsOf, landingHold } from '../reviews/doubts';
import { agentMark } from '../tickets/person';
import type { RepositoryGate } from '../verify/repository-gates';
import type { CheckProgress } from '../verify/run-checks';
import { describeDoubt } from '../verify/trials/doubts';
import { withLease } from '../verify/turns';
import { assertGreen } from './keep-green';

export interface LandOptions extends CheckProgress {
  /** Merge here even though there is a pull request. */
  local?: boolean;
  /** Push the base after merging here. */
  push?: boolean;
  /** Land all that it is built on with it, in one step. */
  withStack?: boolean;
  /** In place of the repository's usual gates. */
  gates?: RepositoryGate[];
  /** No person asked for this very landing, so a doubt about changed tests holds it. */
  unattended?: boolean;
}

export interface Landed extends StepReport {
  ticket: string;
  /** False only while GitHub holds the pull request, in a merge queue or for its required checks. */
  landed: boolean;
  via?: 'local' | 'pull-request';
  commit?: string;
}

const UNREVIEWED =
  ' Its branch has newer commits, but only the reviewed commit lands. If they resolve the conflict, its follow-up takes them over, so that they are reviewed too.';

export class MergeConflict extends AdvisedRefusal {
  constructor(
    id: string,
    base: string,
    readonly files: string[],
    hasNewCommits: boolean,
  ) {
    super(
      'diverged',
      `${id} conflicts with ${base} in ${listSome(files)}. Nothing was changed.${hasNewCommits ? UNREVIEWED : ''}`,
      `"ct2 follow-up ${id} --start" starts the merge for you to resolve, and "ct2 run ${id} --land" has an agent do it.`,
    );
  }
}

/** How often a landing begins again because the base moved while its checks ran. */
const MOST_TRIES = 5;

interface LandingJob {
  ledger: Ledger;
  git: Git;
  ticket: Ticket;
  change: ReviewedChange;
  base: string;
  /** The tip of the base that is merged into. */
  onto: string;
  result: Landed;
}

/** The unlanded tickets under this one. They land first, unless this one exists to fix what keeps them from it. */
async function carriedAlong({ ledger, git, ticket }: LandingJob, withStack = false): Promise<Ticket[]> {
  const catalog = new Catalog(ledger);
  const below = stackBelow(ledger, ticket.id).map((id) => catalog.open(id, ['done']));
  const unlanded = await new Landings(ledger, git).unlanded(below);
  const first = unlanded.at(-1);
  if (!first || withStack || unlanded[0]!.id === mendedBy(ticket)) return unlanded;
  throw new Refusal(
    'wrong-state',
    `${ticket.id} is built on ${first.id}, which has not landed. Run "ct2 land ${first.id}" first.`,
  );
}

async function mergeApart({ ledger, git, ticket, change, base, onto }: LandingJob): Promise<string> {
  if (!autoplanRecord.read(ledger, ticket.id) && (await git.isAncestor(onto, change.commit))) return change.commit;
  const { tree, conflicts } = await new Landings(ledger, git).merge(git, onto, ticket, change);
  if (conflicts.length === 0)
    return userCommit(
      git,
      tree,
      [onto, change.commit],
      `Merge branch '${change.branch}'\n\n${withoutClosingKeywords(ticket.title)}`,
    );
  const tip = await git.localBranch(change.branch);
  throw new MergeConflict(ticket.id, base, conflicts, tip !== undefined && tip !== change.commit);
}

/** Says each doubt, or refuses where one needs a person and none is there. */
function weighDoubts({ ledger, result }: LandingJob, tickets: Ticket[], unattended = false): void {
  for (const ticket of tickets) {
    const hold = unattended || agentMark() ? landingHold(ledger, ticket) : undefined;
    if (hold) throw new Refusal('unproven', hold);
    for (const doubt of doubtsOf(ledger, ticket).filter(({ accepted }) => !accepted))
      result.warnings.push(`${ticket.id} is checked, and not proven. ${describeDoubt(doubt)}`);
  }
}

/** Keeps the cause on the ticket's card, until it lands. */
function noteFailure(ledger: WritableLedger, { id }: Ticket, error: unknown): void {
  if (!(error instanceof Refusal)) return;
  const reason = error instanceof AdvisedRefusal ? error.reason : error.message;
  const advice = error.message.slice(reason.length).trim() || undefined;
  landFailureRecord.write(ledger, id, {
    reason,
    advice,
    needs_follow_up: error.code === 'diverged',
    conflicts: error instanceof MergeConflict ? error.files : undefined,
    follow_up: landFailureRecord.read(ledger, id)?.follow_up,
    timestamp: timestamp(),
  });
}

async function landHere({ git, base, result }: LandingJob, local: string | undefined, merged: string): Promise<void> {
  result.warnings.push(...(await advanceBranch(git, base, local, merged)));
  await git.run('update-ref', LAST_LANDING, merged);
  Object.assign(result, { via: 'local', commit: merged });
}

async function landPullRequest(
  { ledger, git, ticket, change, base, onto, result }: LandingJob,
  pr: string,
): Promise<void> {
  const refuse = (why: string) =>
    new Refusal('git', `${pr} was not merged: ${why}\n"ct2 land ${ticket.id} --local" merges it here instead.`);
  await fetchRemote(git);
  if ((await mergeTarget(git, base)) !== onto)
    throw new Refusal(
      'conflict',
      `${await mergeRemote(git)}/${base} moved while the checks ran, so nothing was merged. Try again.`,
    );
  // A refresh leaves the pull request behind the reviewed commit.
  const failure = (await git.remoteBranch(change.branch)) === change.commit ? undefined : await pushCommit(git, change);
  if (failure) throw refuse(failure);

  const refusal =
    (stackBelow(ledger, ticket.id).length > 0 && (await retargetPullRequest(ledger.project, pr, base))) ||
    (await mergePullRequest(ledger.project, { pr, method: mergeMethodOf(ledger, ticket), head: change.commit }));
  if (refusal) throw refuse(refusal);
  result.warnings.push(...(await fetchRemote(git)));
  const [local, origin] = [await git.localBranch(base), await mergeTarget(git, base)];
  const landed = origin !== undefined && origin !== onto && (await new Landings(ledger, git).isIn(origin, ticket));
  Object.assign(result, { via: 'pull-request', pr, landed, commit: landed ? origin : undefined });
  if (landed && mergeMethodOf(ledger, ticket) === 'merge') {
    if (await git.isAncestor(change.commit, origin)) result.notes.push(`Its commits are on ${base}, each as it was.`);
    else
      result.warnings.push(
        `Its change is on ${base}, but its commits are not: GitHub rewrote them. They are kept in ${change.commit.slice(0, 12)}.`,
      );
  }
  if (landed && local && (await git.isAncestor(local, origin)))
    result.warnings.push(...(await advanceBranch(git, base, local, origin).catch((error) => [describeError(error)])));
}

/** Whoever is still on the ticket's branch, with nothing uncommitted, goes on from the base. */
async function leaveBranch({ git, change, base, result }: LandingJob): Promise<void> {
  const isIdle = (await git.resolve('HEAD')) === change.commit && (await uncommittedFiles(git)).length === 0;
  if (isIdle && (await git.currentBranch()) === change.branch)
    result.warnings.push(...(await switchBranch(git, base).catch(() => [])));
}

async function baseToLandOn(
  ledger: Ledger,
  git: Git,
  ticket: Ticket,
  base: string,
  pr: string | undefined,
  push = false,
) {
  const [local, origin] = [await git.localBranch(base), await mergeTarget(git, base)];
  const onto = pr ? origin : await newestBase(ledger, git, ticket);
  if (!onto)
    throw new Refusal(
      'git',
      `There is no branch ${pr ? `${await mergeRemote(git)}/` : ''}${base} to land on. Set git_default_base.`,
    );
  const diverged = push && (await divergence(ledger, git, ticket));
  if (diverged) throw new Refusal('git', `A push would fail: ${diverged}`);
  return { local, onto };
}

/** Landings take turns, so each is checked on the base as the one before left it. */
export const land = (ledger: WritableLedger, query: string, options: LandOptions = {}): Promise<Landed> =>
  withLease(ledger, 'landing', 1, options, () => tryToLand(ledger, query, options, MOST_TRIES));

async function tryToLand(ledger: WritableLedger, query: string, options: LandOptions, tries: number): Promise<Landed> {
  const ticket = openTicket(ledger, query, ['done']);
  const result: Landed = { ticket: ticket.name, landed: true, notes: [], warnings: [] };
  const here = await openRepository(ledger);
  const change = await new Landings(ledger, here).reviewedChange(ticket);
  if (!here || !change) return { ...result, notes: [`${ticket.id} has no branch, so there is nothing to merge.`] };
  // A run lands beside a person who works by hand, so only a checkout that has the base must be in order.
  if (!options.unattended) await assertGitState(here);

  // The folder that asks may be the ticket's worktree, which is about to go.
  const git = new Git(ledger.project);
  const pr = options.local || options.push ? undefined : pullRequestOf(ticket);
  if ((pr || options.push) && !(await git.hasRemote()))
    throw new Refusal('git', `The repository has no remote. Add one, or run "ct2 land ${ticket.id} --local".`);
  result.warnings.push(...(await fetchRemote(git)));
  const base = await baseBranch(ledger, git, ticket);
  const { local, onto } = await baseToLandOn(ledger, git, ticket, base, pr, options.push);
  const job: LandingJob = { ledger, git, ticket, change, base, onto, result };

  let carried: Ticket[] = [];
  result.commit = await new Landings(ledger, git).tipWith(ticket);
  if (result.commit) result.notes.push(`${ticket.id} has landed on ${base} already.`);
  else {
    carried = await carriedAlong(job, options.withStack);
    const tip = await git.localBranch(change.branch);
    if (!tip)
      options.onWarning?.(`${change.branch} has been deleted. Its reviewed commit was kept, and that is what lands.`);
    if (lostWorktree(ledger, ticket.id))
      options.onWarning?.(`The worktree of ${ticket.id} has been removed. Landing does not need it.`);
    weighDoubts(job, [...carried, ticket], options.unattended);
    try {
      if (!pr) await usableCheckoutOf(git, base);
      const merged = await mergeApart(job);
      result.warnings.push(...(await assertGreen(ledger, { base, onto, merged }, [...carried, ticket], options)));
      await (pr ? landPullRequest(job, pr) : landHere(job, local, merged));
    } catch (error) {
      const now = error instanceof Refusal && tries > 1 && (await baseToLandOn(ledger, git, ticket, base, pr));
      if (now && (now.local !== local || now.onto !== onto)) {
        options.onNote?.(`${base} moved while the checks ran, so ${ticket.id} is tried on it again.`);
        return tryToLand(ledger, query, options, tries - 1);
      }
      noteFailure(ledger, ticket, error);
      throw error;
    }
    landFailureRecord.remove(ledger, ticket.id);
    result.notes.push(
      result.landed ? `${ticket.id} has landed on ${base}.` : `GitHub will merge ${pr} when its turn comes.`,
    );
    if (tip && tip !== change.commit)
      result.warnings.push(`${change.branch} has moved since its review. Only the reviewed commit was merged.`);
  }
  if (!result.commit) return result;

  await leaveBranch(job);
  for (const { id } of [...carried, ticket]) addTo(result, await markLanded(ledger, id, result.commit));
  const origin = await (pr ? mergeTarget(git, base) : git.remoteBranch(base));
  if (origin && (await git.isAncestor(result.commit, origin))) return result;
  const failure = options.push ? await pushCommit(git, { branch: base, commit: result.commit }) : undefined;
  const [diverged, remote] = [await divergence(ledger, git, ticket), await git.remote()];
  if (failure) result.warnings.push(`${base} was not pushed: ${failure}`);
  else if (options.push) result.notes.push(`Pushed ${base}.`);
  else if (diverged) result.warnings.push(diverged);
  else if (origin) result.notes.push(`${remote} does not have it yet: "git push ${remote} ${base}" sends it.`);
  return result;
}
