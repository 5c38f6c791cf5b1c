import type { Ledger } from '../../ledger/ledger';
import { Refusal } from '../../ledger/problem';
import { listSome } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { uncommittedFiles } from '../../workflow/checkout/parking';
import { neededSetUp, runSetUp } from '../../workflow/checkout/set-up';
import { workdirOf } from '../../workflow/checkout/workdir';
import { openWorktree, repositoryForWorktree } from '../../workflow/checkout/worktree';
import { CARRY_OR_PARK, startBranch, startProblems } from '../../workflow/delivery/start';
import { refuseUnless } from '../../workflow/gates/check';
import { pickup } from '../../workflow/moves/pickup';
import type { Shift } from '../shift';
import { noteProgress, progressOf } from './progress';

/** Refuses before the ticket moves. Returns whether it gets a worktree. */
async function checkGround(ledger: Ledger, ticket: Ticket): Promise<boolean> {
  const git = ledger.config.gitStrategy === 'none' ? undefined : await Git.open(ledger.project);
  if (git && !(await git.succeeds('var', 'GIT_AUTHOR_IDENT')))
    throw new Refusal(
      'agent',
      'Git does not know who you are, so forge could not commit. Set user.name and user.email with "git config".',
    );
  if (!git || ledger.config.gitStrategy !== 'branch-per-ticket' || !(await git.resolve('HEAD'))) {
    // Without a worktree, the changes of a ticket that is in progress are its own.
    const problems = ticket.state === 'in-progress' ? [] : await startProblems(ledger, ticket);
    const way = `Commit them, or choose with "ct2 pickup --ticket ${ticket.id} --start --carry" or "--park".`;
    refuseUnless(
      ticket,
      'picked up',
      problems.map((each) => ({ ...each, message: each.message.replace(CARRY_OR_PARK, way) })),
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
export async function enterWorkplace(shift: Shift, chosen: Ticket): Promise<{ ticket: Ticket; workdir: string }> {
  const { session } = shift;
  const { ledger } = session;
  const inWorktree = await checkGround(ledger, chosen);
  const isNew = chosen.state !== 'in-progress';
  if (isNew) {
    const { picked, passedOver } = await pickup(ledger, { query: chosen.name });
    if (!picked) throw new Refusal('wrong-state', `${chosen.name} cannot be picked up.`, passedOver);
  }
  const current = () => openTicket(ledger, chosen.name, ['in-progress']);
  if (inWorktree) {
    const opened = await openWorktree(ledger, current());
    session.relay({ ...opened, notes: [...opened.notes, `Working in ${opened.path}`] });
    if (opened.created) noteProgress(ledger, current(), { needs_set_up: true });
  } else if (isNew) session.relay({ ...(await startBranch(ledger, chosen.name)), notes: [] });

  const [ticket, workdir] = [current(), workdirOf(ledger, chosen)];
  const setUp = progressOf(ledger, ticket).needs_set_up ? neededSetUp(ledger) : undefined;
  if (setUp) {
    shift.doing('set-up');
    await runSetUp(ledger, setUp, workdir, shift.progress);
  }
  noteProgress(ledger, ticket, { needs_set_up: undefined });
  return { ticket, workdir };
}
