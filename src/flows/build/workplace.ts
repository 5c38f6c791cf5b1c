import { newestBase } from '../../core/git/branches/branches';
import { Landings } from '../../core/git/branches/landings';
import { doneDependencies, topsOf } from '../../core/git/branches/stack';
import { startMerge } from '../../core/git/checkouts/merge';
import { startBranch, startProblems } from '../../core/git/checkouts/start-branch';
import { openWorktree, repositoryForWorktree } from '../../core/git/checkouts/worktree';
import { assertCanCommit } from '../../core/git/files/commit';
import { openRepository } from '../../core/git/files/fingerprint';
import { isMerging } from '../../core/git/files/git-state';
import { uncommittedFiles } from '../../core/git/files/parking';
import { workdirOf } from '../../core/git/files/workdir';
import { setUpCheckout } from '../../core/git/setup/set-up';
import { changesInTheWay, landingObstacle } from '../../core/landing/readiness';
import { pickup } from '../../core/lifecycle/pickup';
import { refuseUnless } from '../../core/tickets/gate-check';
import { isTicketsToMend } from '../../core/verify/environment-fault';
import { probeChecks } from '../../core/verify/probe';
import { isUnstarted, runChecks } from '../../core/verify/run-checks';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { ownerOf, ownerRecord, type TicketOwner } from '../../ledger/records/running';
import { listSome } from '../../ledger/text/lines';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { AgentJob } from '../../runtime/agent-job';
import { RunContext } from '../../runtime/run-context';
import { Git } from '../../system/git';
import { noteProgress, progressOf } from './progress';
import { commandsFor } from './verify';

/** Refuses before the ticket moves. Returns whether it gets a worktree. */
async function checkWorkplace(ledger: Ledger, ticket: Ticket): Promise<boolean> {
  const git = ledger.config.gitStrategy === 'none' ? undefined : await Git.open(ledger.project);
  if (git) await assertCanCommit(git);
  if (!git || ledger.config.gitStrategy !== 'branch-per-ticket' || !(await git.resolve('HEAD'))) {
    // Without a worktree, the changes of a ticket that is in progress are its own.
    const advice = `Commit them, or choose with "ct2 pickup --ticket ${ticket.id} --start --carry" or "--park".`;
    refuseUnless(
      ticket,
      'picked up',
      ticket.state === 'in-progress' ? [] : await startProblems(ledger, ticket, { advice }),
    );
    return false;
  }
  await repositoryForWorktree(ledger, ticket);
  const files = ticket.branch && (await git.currentBranch()) === ticket.branch ? await uncommittedFiles(git) : [];
  if (files.length === 0) return true;
  const ways = `Commit it, or take it along with "ct2 worktree ${ticket.id}".`;
  throw new Refusal(
    'git',
    `Forge works in a worktree, and you have uncommitted work on ${ticket.branch} here: ${listSome(files)}. ${ways}`,
  );
}

async function warnOfLanding(context: RunContext, ticket: Ticket, inWorktree: boolean): Promise<void> {
  const obstacle = await landingObstacle(context.ledger);
  if (obstacle) context.warn(`As things are, this work could not land. ${obstacle}`);
  const files = inWorktree ? await changesInTheWay(context.ledger, ticket) : [];
  if (files.length > 0)
    context.warn(
      `You have uncommitted changes to ${listSome(files)}, which ${ticket.id} may change too. Commit or stash them, or it may not be able to land.`,
    );
}

/** The code that the work will start from, as far as that can be told before its branch is made. */
async function startOf(ledger: Ledger, git: Git, ticket: Ticket): Promise<string | undefined> {
  if (ledger.config.gitStrategy !== 'branch-per-ticket') return git.resolve('HEAD');
  const landings = new Landings(ledger, git);
  const [parent] = topsOf(ledger, await landings.unlanded(doneDependencies(new Catalog(ledger), ticket)));
  const own = ticket.branch && (await git.localBranch(ticket.branch));
  return own || (parent && (await landings.reviewedChange(parent))?.commit) || newestBase(ledger, git, ticket);
}

/** No agent can fix a check that cannot start, so this is asked before any is paid. */
async function probeTicket(job: AgentJob, ticket: Ticket): Promise<void> {
  const { ledger } = job.context;
  const git = await openRepository(ledger);
  // Outside git, this run stands in for the trial without the change.
  if (!git && isUnstarted(ledger, ticket))
    await runChecks(ledger, ticket, { ...job.progress, onResult: undefined, beforeWork: true });
  const start = git && !progressOf(ledger, ticket).probed && ticket.round === 0 && (await startOf(ledger, git, ticket));
  if (!start) return;
  job.doing('set-up');
  await probeChecks(ledger, start, commandsFor(job, ticket), { ...job.progress, touchedFiles: ticket.touchedFiles });
  noteProgress(ledger, ticket, { probed: true });
}

/** Somebody else has taken the ticket or the slot since it was chosen. That is no fault of the ticket. */
export class Overtaken extends Refusal {}

async function takeTicket(ledger: WritableLedger, { name }: Ticket, owner: TicketOwner): Promise<void> {
  const { picked, passedOver } = await pickup(ledger, { query: name, owner }).catch((error: unknown) => {
    throw error instanceof Refusal && error.code === 'conflict'
      ? new Overtaken(error.code, error.message, error.problems)
      : error;
  });
  if (!picked)
    throw new (passedOver.length > 0 ? Refusal : Overtaken)('wrong-state', `${name} cannot be picked up.`, passedOver);
}

/** Picks the ticket up if need be, and readies the folder in which it is built. */
export async function enterWorkplace(job: AgentJob, chosen: Ticket): Promise<{ ticket: Ticket; workdir: string }> {
  const { context } = job;
  const { ledger } = context;
  const inWorktree = await checkWorkplace(ledger, chosen);
  await warnOfLanding(context, chosen, inWorktree);
  const unlessItsOwn = (error: unknown) => {
    if (!isTicketsToMend(error, chosen.touchedFiles)) throw error;
    context.warn(`Set-up fails on a file that ${chosen.id} is to change, so its builder is left to fix that.`);
  };
  await probeTicket(job, chosen).catch(unlessItsOwn);
  const isNew = chosen.state !== 'in-progress';
  const owner = inWorktree && (context.options.width ?? 1) > 1 ? 'parallel' : 'agent';
  if (isNew) await takeTicket(ledger, chosen, owner);
  else if (owner === 'parallel' || ownerOf(ledger, chosen.id) === 'person')
    ownerRecord.write(ledger, chosen.id, { owner });
  const current = () => openTicket(ledger, chosen.name, ['in-progress']);
  if (inWorktree) {
    const opened = await openWorktree(ledger, current());
    context.relay({ ...opened, notes: [...opened.notes, `Working in ${opened.path}`] });
  } else if (isNew) context.relay({ ...(await startBranch(ledger, chosen.name)), notes: [] });

  const [ticket, workdir] = [current(), workdirOf(ledger, chosen)];
  // Set-up can fail on the agent's own edits, and the build loop hands that back to it.
  if (inWorktree && !progressOf(ledger, ticket).edited?.length && !isMerging(new Git(workdir)))
    await setUpCheckout(ledger, workdir, { ...job.progress, isShared: true }).catch(unlessItsOwn);
  // Over the builder's own edits, a merge has to wait until those are committed.
  if (!progressOf(ledger, ticket).edited?.length) context.relay({ ...(await startMerge(ledger, ticket)), notes: [] });
  return { ticket, workdir };
}
