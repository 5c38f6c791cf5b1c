/** Sees that a ticket has its branch, and chooses where a new one starts. Nothing here checks it out. */
import { paths } from '../../../ledger/model/paths';
import { type Problem, Refusal } from '../../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../../ledger/reader/ledger';
import { stackRecord, tipRecord } from '../../../ledger/records/checkout-records';
import { readSubmission } from '../../../ledger/records/submission';
import { Catalog } from '../../../ledger/tickets/catalog';
import type { Ticket } from '../../../ledger/tickets/ticket';
import type { Git } from '../../../system/git';
import { userCommit } from '../../../system/trees';
import {
  baseBranch,
  deletedBranch,
  derivedBranch,
  fetchRemote,
  LAST_LANDING,
  localBranches,
  newestBase,
  recordBranchOrigin,
  recordOnTicket,
} from './branches';
import { Landings } from './landings';
import { doneDependencies, topsOf, waitForLandings } from './stack';

/** Git keeps branches as files, so `feat` and `feat/retry` cannot both exist. */
const isAbove = (folder: string, branch: string): boolean => branch.startsWith(`${folder}/`);

/** Why the ticket's branch can be neither found nor made. */
export async function branchProblem(ledger: Ledger, git: Git, ticket: Ticket): Promise<Problem | undefined> {
  const { id, round, branch } = ticket;
  const line = ticket.front.lineOf('branch');
  const name = branch ?? derivedBranch(ledger.config, ticket);
  if (!(await git.isBranchName(name)))
    return { code: 'branch_name', line, message: `Git does not accept "${name}" as a branch. Set another in branch.` };

  const rival = branch && (await localBranches(git)).find((each) => isAbove(each, branch) || isAbove(branch, each));
  if (rival) {
    const message = `Git cannot have a branch ${branch} beside ${rival}. Set another in branch, or "branch: null" to have one chosen.`;
    return { code: 'branch_name', line, message };
  }
  const submitted = readSubmission(ledger, id, round) ?? readSubmission(ledger, id, round - 1);
  const tip = tipRecord.read(ledger, id)?.commit ?? (submitted?.branch && submitted.head);
  if (!branch || !tip || (await git.localBranch(branch)) || (await git.remoteBranch(branch))) return undefined;
  const message = `${deletedBranch(branch, tip)} To start afresh instead, set "branch: null" in the ticket.`;
  return { code: 'branch_deleted', line, message };
}

export async function freeName(git: Git, wanted: string): Promise<string> {
  const remote = `refs/remotes/${await git.remote()}/`;
  const refs = await git.run('for-each-ref', '--format=%(refname)', 'refs/heads/', remote);
  const taken = refs.split('\n').map((ref) => ref.slice((ref.startsWith(remote) ? remote : 'refs/heads/').length));
  const stem = taken.some((each) => isAbove(each, wanted)) ? wanted.replaceAll('/', '-') : wanted;
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    if (!taken.some((each) => each === name || isAbove(name, each))) return name;
  }
}

interface Start {
  commit: string | undefined;
  warnings: string[];
}

/** Origin's base, as a pull request will see it, unless only the local one has work that has landed. */
async function startOnBase(
  ledger: Ledger,
  git: Git,
  ticket: Ticket,
  branch: string,
  dependencies: Ticket[],
): Promise<Start> {
  const base = await baseBranch(ledger, git, ticket);
  const [local, origin] = await Promise.all([git.localBranch(base), git.remoteBranch(base)]);
  if (!local || !origin || (await git.isAncestor(local, origin))) {
    const commit = origin ?? local;
    return { commit, warnings: commit ? [] : [`There is no branch ${base}, so ${branch} starts from HEAD.`] };
  }
  const landings = new Landings(ledger, git);
  const onOrigin = await Promise.all(dependencies.map((dependency) => landings.isIn(origin, dependency)));
  const landedHere = (await git.isAncestor(LAST_LANDING, local)) && !(await git.isAncestor(LAST_LANDING, origin));
  if (landedHere || onOrigin.includes(false)) return { commit: local, warnings: [] };
  const warning = `${base} has commits that ${await git.remote()} lacks, and ${branch} starts without them. "git merge ${base}" brings them in.`;
  return { commit: origin, warnings: [warning] };
}

async function chooseStart(ledger: WritableLedger, git: Git, ticket: Ticket, branch: string): Promise<Start> {
  const landings = new Landings(ledger, git);
  const dependencies = doneDependencies(new Catalog(ledger), ticket);
  const unlanded = await landings.unlanded(dependencies);
  const [waiting] = waitForLandings(ledger, ticket, unlanded);
  if (waiting) throw new Refusal('git', `${ticket.name} has no branch yet. ${waiting.message}`);
  const [parent] = topsOf(ledger, unlanded);
  const change = parent && (await landings.reviewedChange(parent));
  if (!parent || !change) {
    stackRecord.remove(ledger, ticket.id);
    return startOnBase(ledger, git, ticket, branch, dependencies);
  }
  const { id, round } = parent;
  stackRecord.write(ledger, ticket.id, { id, round, branch: change.branch, commit: change.commit });
  const isBehind = async (each: Ticket) => !unlanded.includes(each) && !(await landings.isIn(change.commit, each));
  const tip = (await Promise.all(dependencies.map(isBehind))).includes(true) && (await newestBase(ledger, git, ticket));
  if (!tip) return { commit: change.commit, warnings: [] };

  // Another dependency has landed since the stack parent was cut, so the branch needs the base as well.
  const { tree, conflicts } = await landings.merge(git, tip, parent, change);
  if (conflicts.length > 0)
    throw new Refusal(
      'git',
      `${ticket.name} needs both ${id} and the base, and they conflict. Run "ct2 follow-up ${id}".`,
    );
  const commit = await userCommit(
    git,
    tree,
    [change.commit, tip],
    `Merge branch '${await baseBranch(ledger, git, ticket)}' into ${branch}`,
  );
  stackRecord.write(ledger, ticket.id, { id, round, branch: change.branch, commit: change.commit, start: commit });
  return { commit, warnings: [] };
}

/** A new branch does not track the base, or a bare `git push` could aim at it. `from` overrides where it starts. */
export async function ensureBranch(
  ledger: WritableLedger,
  git: Git,
  ticket: Ticket,
  from?: string,
): Promise<{ branch: string; warnings: string[] }> {
  const isHere =
    ticket.branch && ((await git.localBranch(ticket.branch)) || (await git.currentBranch()) === ticket.branch);
  const warnings = isHere || from ? [] : await fetchRemote(git);
  const branch = ticket.branch ?? (await freeName(git, derivedBranch(ledger.config, ticket)));
  const isNew = !isHere && !(await git.remoteBranch(branch));
  const start = !isNew || from ? { commit: from, warnings: [] } : await chooseStart(ledger, git, ticket, branch);
  if (isNew && ticket.branch && ledger.exists(paths.stamp(ticket.id, 'branch')))
    warnings.push(`${branch} has been deleted, so it starts afresh. "git reflog" lists any commits that it had.`);

  recordBranchOrigin(ledger, ticket, branch, isNew ? 'started' : 'adopted');
  // Recorded first, so that a second try after a failure takes the same name.
  await recordOnTicket(ledger, ticket, 'branch', branch);
  const commit = isNew ? (start.commit ?? (await git.resolve('HEAD'))) : undefined;
  if (commit) await git.run('branch', '--no-track', '--create-reflog', branch, commit);
  else if (isNew) await git.run('switch', '--quiet', '--create', branch);
  else if (!isHere) await git.run('branch', '--track', branch, `${await git.remote()}/${branch}`);
  return { branch, warnings: [...warnings, ...start.warnings] };
}
