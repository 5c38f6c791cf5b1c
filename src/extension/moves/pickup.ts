import { unrelatedChanges } from '../../core/git/checkouts/start-branch';
import { ownerOfChanges } from '../../core/git/files/owner';
import { refuseUnless } from '../../core/tickets/gate-check';
import { slotHolders } from '../../core/tickets/slot';
import { previewNextMove } from '../../features/board/preview';
import type { Ledger } from '../../ledger/reader/ledger';
import { worktreeRecord } from '../../ledger/records/checkout-records';
import { listSome } from '../../ledger/text/lines';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { runTask } from '../tasks/run';
import { confirm } from '../ui/failures';
import { announceLessons } from './lessons';
import type { MoveContext } from './moves';

/** Each of these returns the flags that the answer calls for, or undefined when the user backs out. */
async function askForRoom(holder: { id: string }, { id }: Ticket): Promise<string[] | undefined> {
  const detail = `${holder.id} goes back to the backlog. Its uncommitted work is set aside, and returns when you start it again.`;
  return (await confirm(`Set ${holder.id} aside and start ${id}?`, detail, 'Set Aside and Start'))
    ? ['--switch']
    : undefined;
}

async function askAboutChanges(ledger: Ledger, ticket: Ticket): Promise<string[] | undefined> {
  const isHere = ledger.config.gitStrategy !== 'none' && !worktreeRecord.read(ledger, ticket.id);
  const git = isHere ? await Git.open(ledger.workdir) : undefined;
  const files = git && (await git.resolve('HEAD')) ? await unrelatedChanges(ledger, git, ticket) : [];
  if (files.length === 0) return [];
  const [park, carry] = ['Park Them', 'Carry Them'];
  const owner = git && (await ownerOfChanges(ledger, git));
  const parked = owner
    ? `They are the work of ${owner.id}, and once parked return with it.`
    : 'Parked changes wait in Needs You.';
  const detail = `${listSome(files)}\n\n${parked} Carried ones become part of the ticket.`;
  const choice = await confirm(`There are uncommitted changes that are not part of ${ticket.id}.`, detail, park, carry);
  return choice === undefined ? undefined : [choice === park ? '--park' : '--carry'];
}

export async function pickup({ project, ledger, ticket }: MoveContext, { worktree = false } = {}): Promise<boolean> {
  // Unsaved code would pass for a clean tree, and have the branch switched beneath it.
  await project.saveCode();
  refuseUnless(ticket, 'picked up', await previewNextMove(ledger, ticket));
  const [holder] = slotHolders(new Catalog(ledger));
  const room = holder ? await askForRoom(holder, ticket) : [];
  const areHolders = holder && !worktreeRecord.read(ledger, holder.id);
  const changes = room && (worktree ? ['--worktree'] : areHolders ? [] : await askAboutChanges(ledger, ticket));
  if (!room || !changes) return false;

  const picked = await runTask(project, ['pickup', '--ticket', ticket.id, '--start', ...room, ...changes]);
  if (picked) announceLessons(project, ticket);
  return picked;
}
