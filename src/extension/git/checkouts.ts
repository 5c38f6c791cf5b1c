import * as vscode from 'vscode';
import { lostWorktree } from '../../core/git/files/workdir';
import { suggestedSetUp } from '../../core/git/setup/set-up';
import { configuredSetUp } from '../../core/git/setup/setting';
import { Refusal } from '../../ledger/model/problem';
import { STATES } from '../../ledger/model/vocabulary';
import { worktreeRecord } from '../../ledger/records/checkout-records';
import type { BusyTickets } from '../moves/busy-tickets';
import { pickup } from '../moves/pickup';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { projectFor, savedTicket, type Target, ticketCommand } from '../projects/target';
import { runTask } from '../tasks/run';
import { command, confirm } from '../ui/failures';
import { inert } from '../ui/text';

const openWindow = (folder: string) =>
  vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(folder), { forceNewWindow: true });

/** A configured command has run already. A suggested one runs only once the user has seen it. */
async function offerSetUp(project: Project, id: string): Promise<void> {
  const ledger = project.writable();
  const suggested = configuredSetUp(ledger) ? undefined : await suggestedSetUp(ledger);
  const prompt = 'This runs in the new worktree. Press Escape to run nothing.';
  const value =
    suggested &&
    (await vscode.window.showInputBox({
      title: `Set Up the Worktree of ${id}`,
      prompt,
      value: suggested,
      ignoreFocusOut: true,
    }));
  if (value?.trim()) await runTask(project, ['worktree', id], { text: { flag: '--setup-file', value }, reveal: true });
}

async function worktree(target: Target): Promise<unknown> {
  const { project } = target;
  const [ledger, ticket] = [project.writable(), await savedTicket(target)];
  const { id, state } = ticket;
  const known = worktreeRecord.read(ledger, id);
  if (known && !lostWorktree(ledger, id)) return openWindow(known.workdir);

  await project.saveCode();
  const isWaiting = !known && (state === 'backlog' || state === 'rejected');
  const made = await (isWaiting
    ? pickup({ project, ledger, ticket }, { worktree: true })
    : runTask(project, ['worktree', id]));
  const workdir = made && worktreeRecord.read(ledger, id)?.workdir;
  if (!workdir) return;
  await offerSetUp(project, id);
  void vscode.window
    .showInformationMessage(inert(`The worktree of ${id} is ${workdir}`), 'Open in New Window')
    .then((open) => open && openWindow(workdir));
}

async function unpark(project: Project | undefined, ids: string[]): Promise<void> {
  if (!project) return;
  await project.saveCode();
  try {
    await runTask(project, ['unpark', ...ids]);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'diverged')) throw error;
    if (await confirm('Restore it with conflict markers?', error.message, 'Restore'))
      await runTask(project, ['unpark', ...ids, '--markers'], { reveal: true });
  }
}

export const checkoutCommands = (projects: Projects, busy: BusyTickets): vscode.Disposable[] => [
  ticketCommand(projects, 'ct2.worktree', ['in-progress', 'rejected', 'backlog', 'in-review'], (target) =>
    busy.run({ target, doing: 'Worktree' }, () => worktree(target)),
  ),
  ticketCommand(
    projects,
    'ct2.removeWorktree',
    {
      states: STATES,
      only: ({ id }, { view }) => worktreeRecord.read(view, id) !== undefined,
      none: 'No ticket has a worktree.',
    },
    ({ project, file }) => runTask(project, ['worktree', file.id, '--remove']),
  ),
  command('ct2.unpark', async (row?: { uri?: vscode.Uri }) => unpark(await projectFor(projects, row), [])),
  ticketCommand(projects, 'ct2.unparkTicket', ['in-progress'], ({ project, file }) => unpark(project, [file.id])),
];
