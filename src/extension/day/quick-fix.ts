import * as vscode from 'vscode';
import { listSome } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { currentDiff } from '../../workflow/moves/quick';
import { submittedChange } from '../../workflow/reviews/change';
import { assertConfirmable, selfReview } from '../../workflow/reviews/self-review';
import { titleFault } from '../../workflow/tickets/create';
import { askForCommand } from '../authoring/commands';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { chooseProject, requireLedger, savedTicket, ticketCommand } from '../projects/target';
import { runTaskForReport } from '../tasks/run';
import { command, confirm } from '../ui/failures';
import { uriOf } from '../ui/files';

/** The dialog is the confirmation. No task or command line reaches it. */
async function askToConfirm(project: Project, ticket: Ticket): Promise<void> {
  const ledger = project.writable();
  assertConfirmable(ledger, ticket);
  const files = (await submittedChange(ledger, ticket)).files.map(({ path }) => path);
  const detail = `${ticket.title}\nChanged: ${listSome(files)}\n\nThis writes both reviews in your name, marked self-reviewed.`;
  const choice = await confirm(`Its check passes. Approve ${ticket.id} yourself?`, detail, 'Approve', 'Show Changes');
  if (choice === 'Show Changes') return vscode.commands.executeCommand('ct2.showSubmitted', uriOf(ledger, ticket.path));
  if (!choice) return;
  const result = await selfReview(project.writable(), ticket);
  if (result.outcome !== 'moved') return;
  void vscode.window
    .showInformationMessage(`Ticket ${ticket.id} is done.`, ...(ticket.branch ? ['Land It'] : []))
    .then((land) => land && vscode.commands.executeCommand('ct2.land', uriOf(ledger, result.ticket.path)));
}

async function quickFix(project: Project | undefined): Promise<void> {
  if (!project) return;
  const ledger = project.writable();
  await project.saveCode();
  const { files } = await currentDiff(ledger);
  const title = await vscode.window.showInputBox({
    title: `Quick Fix of ${listSome(files, 3)}`,
    prompt: 'What does the change do? This is the title of its ticket and its commit.',
    ignoreFocusOut: true,
    validateInput: titleFault,
  });
  const check = title && (await askForCommand(ledger, 'Check the Quick Fix', 'A command that shows that it works'));
  if (!check) return;
  const text = { flag: '--from-file', value: JSON.stringify({ title, checks: [check] }) };
  const { ticket } = await runTaskForReport(project, ['quick'], { text, reveal: true });
  if (ticket) await askToConfirm(project, openTicket(project.fresh(), ticket));
}

export const quickFixCommands = (projects: Projects): vscode.Disposable[] => [
  command('ct2.quick', async () => quickFix(await chooseProject(requireLedger(projects), 'Fix which project?'))),
  ticketCommand(projects, 'ct2.selfReview', ['in-review'], async (target) =>
    askToConfirm(target.project, await savedTicket(target)),
  ),
];
