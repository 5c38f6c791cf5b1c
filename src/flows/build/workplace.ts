import { neededSetUp, runSetUp } from '../../core/git/checkouts/set-up';
import { startBranch, startProblems } from '../../core/git/checkouts/start-branch';
import { openWorktree, repositoryForWorktree } from '../../core/git/checkouts/worktree';
import { uncommittedFiles } from '../../core/git/files/parking';
import { workdirOf } from '../../core/git/files/workdir';
import { pickup } from '../../core/lifecycle/pickup';
import { refuseUnless } from '../../core/tickets/gate-check';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { listSome } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { AgentJob } from '../../runtime/agent-job';
import { Git } from '../../system/git';
import { noteProgress, progressOf } from './progress';

/** Refuses before the ticket moves. Returns whether it gets a worktree. */
async function checkWorkplace(ledger: Ledger, ticket: Ticket): Promise<boolean> {
  const git = ledger.config.gitStrategy === 'none' ? undefined : await Git.open(ledger.project);
  if (git && !(await git.succeeds('var', 'GIT_AUTHOR_IDENT')))
    throw new Refusal(
      'agent',
      'Git does not know who you are, so forge could not commit. Set user.name and user.email with "git config".',
    );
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

/** Picks the ticket up if need be, and readies the folder in which it is built. */
export async function enterWorkplace(job: AgentJob, chosen: Ticket): Promise<{ ticket: Ticket; workdir: string }> {
  const { context } = job;
  const { ledger } = context;
  const inWorktree = await checkWorkplace(ledger, chosen);
  const isNew = chosen.state !== 'in-progress';
  if (isNew) {
    const { picked, passedOver } = await pickup(ledger, { query: chosen.name });
    if (!picked) throw new Refusal('wrong-state', `${chosen.name} cannot be picked up.`, passedOver);
  }
  const current = () => openTicket(ledger, chosen.name, ['in-progress']);
  if (inWorktree) {
    const opened = await openWorktree(ledger, current());
    context.relay({ ...opened, notes: [...opened.notes, `Working in ${opened.path}`] });
    if (opened.created) noteProgress(ledger, current(), { needs_set_up: true });
  } else if (isNew) context.relay({ ...(await startBranch(ledger, chosen.name)), notes: [] });

  const [ticket, workdir] = [current(), workdirOf(ledger, chosen)];
  const setUp = progressOf(ledger, ticket).needs_set_up ? neededSetUp(ledger) : undefined;
  if (setUp) {
    job.doing('set-up');
    await runSetUp(ledger, setUp, workdir, job.progress);
  }
  noteProgress(ledger, ticket, { needs_set_up: undefined });
  return { ticket, workdir };
}
