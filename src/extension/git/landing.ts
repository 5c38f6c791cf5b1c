import * as vscode from 'vscode';
import { baseBranch } from '../../core/git/branches/branches';
import { landingOf } from '../../core/git/branches/landings';
import { pullRequestOf } from '../../core/git/branches/push';
import type { Card } from '../../features/board/card';
import { AdvisedRefusal, Refusal } from '../../ledger/model/problem';
import type { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import type { BusyTickets } from '../moves/busy-tickets';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { savedTicket, type Target, ticketCommand } from '../projects/target';
import { runTaskForReport } from '../tasks/run';
import { confirm } from '../ui/failures';
import { uriOf } from '../ui/files';
import { inert } from '../ui/text';

function offerWayOut(project: Project, ticket: Ticket, message: string): void {
  const [label, name] =
    ticket.state === 'done' ? ['Resolve Conflict', 'ct2.resolveConflict'] : ['Request Changes', 'ct2.sendBack'];
  void vscode.window
    .showWarningMessage(inert(message), label)
    .then((choice) => choice && vscode.commands.executeCommand(name, uriOf(project.view, ticket.path)));
}

async function merge(project: Project, ticket: Ticket, words: [string, ...string[]]): Promise<void> {
  await project.saveCode();
  try {
    const { ok, notes = [] } = await runTaskForReport(project, words, { reveal: true });
    if (ok) void vscode.window.showInformationMessage(inert(notes.join(' ')));
    else if (notes.length > 0) offerWayOut(project, ticket, notes.join(' '));
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'diverged')) throw error;
    offerWayOut(project, ticket, error instanceof AdvisedRefusal ? error.reason : error.message);
  }
}

/** Merging here needs no question. Whatever leaves the machine is asked for by name. */
async function flagsToLand(project: Project, ticket: Ticket): Promise<string[] | undefined> {
  const ledger = project.writable();
  const git = new Git(ledger.project);
  if (!(await git.hasRemote())) return ['--local'];
  const [pr, base] = [pullRequestOf(ticket), await baseBranch(ledger, git, ticket)];
  const choices: Record<string, string[]> = pr
    ? { 'Merge Pull Request': [], 'Merge Here': ['--local'] }
    : { 'Merge Here': ['--local'], 'Merge and Push': ['--push'] };
  const detail = `Its checks run on the merged result first.${pr ? `\nIts pull request is ${pr}.` : ''}`;
  return choices[(await confirm(`Land ${ticket.id} on ${base}?`, detail, ...Object.keys(choices))) ?? ''];
}

const isOutstanding = ({ id, state }: Card, { view, board }: Project): boolean =>
  state !== 'done' || landingOf(view, id, board.landings) !== 'landed';

export function landingCommands(projects: Projects, busy: BusyTickets): vscode.Disposable[] {
  const whileBusy = (doing: string, act: (project: Project, ticket: Ticket) => Promise<void>) => (target: Target) =>
    busy.run({ target, doing }, async () => act(target.project, await savedTicket(target)));
  const land = whileBusy('Land', async (project, ticket) => {
    const flags = await flagsToLand(project, ticket);
    if (flags) await merge(project, ticket, ['land', ticket.id, ...flags]);
  });
  const refresh = whileBusy('Refresh', (project, ticket) => merge(project, ticket, ['refresh', ticket.id]));
  return [
    ticketCommand(
      projects,
      'ct2.land',
      { states: ['done'], only: isOutstanding, none: 'Every done ticket has landed.' },
      land,
    ),
    ticketCommand(
      projects,
      'ct2.refreshTicket',
      { states: ['in-review', 'done'], only: isOutstanding, none: 'No ticket is in review or waiting to land.' },
      refresh,
    ),
  ];
}
