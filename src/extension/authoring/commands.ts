import * as vscode from 'vscode';
import { createTicket, type NewTicket, titleFault } from '../../core/tickets/create';
import { editToBind, projectCommands } from '../../core/verify/bind';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { unbindable } from '../../ledger/tickets/criteria';
import { ticketIn, workspaceEdit } from '../editor/documents';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { chooseProject, requireLedger, type Target, ticketCommand } from '../projects/target';
import { command } from '../ui/failures';
import { pathWithin, uriOf } from '../ui/files';
import { inert } from '../ui/text';

const MOST_QUOTED_LINES = 60;
const MOST_QUOTED_CHARACTERS = 8000;

async function create(
  projects: Projects,
  project: Project | undefined,
  draft: Omit<NewTicket, 'title'> = {},
): Promise<void> {
  if (!project) return;
  const ledger = project.writable();
  const title = await vscode.window.showInputBox({
    title: 'New Ticket',
    prompt: 'What should change?',
    validateInput: titleFault,
    ignoreFocusOut: true,
  });
  if (!title) return;
  const ticket = await createTicket(ledger, { ...draft, title });
  projects.select(project);
  await vscode.commands.executeCommand('ct2.showTicket', uriOf(ledger, ticket.path));
}

function createFromSelection(projects: Projects): Promise<void> {
  requireLedger(projects);
  const { document, selection } = vscode.window.activeTextEditor ?? {};
  const project = document && projects.around(document.uri);
  const file = project && pathWithin(project.view.workdir, document.uri);
  if (!document || !selection || selection.isEmpty || !file) {
    throw new Refusal('usage', 'Select some text in a file of a project that uses CT2, then run this again.');
  }

  // A selection of whole lines ends at the start of the next one.
  const [first, last] = [
    selection.start.line,
    selection.end.character === 0 ? selection.end.line - 1 : selection.end.line,
  ];
  const quoted = new vscode.Range(first, 0, Math.min(last, first + MOST_QUOTED_LINES - 1), Number.MAX_SAFE_INTEGER);
  const place = first === last ? `line ${first + 1}` : `lines ${first + 1} to ${last + 1}`;
  return create(projects, project, {
    touchedFiles: [file],
    context: `This concerns ${place} of the first touched file:`,
    excerpt: { language: document.languageId, code: document.getText(quoted).slice(0, MOST_QUOTED_CHARACTERS) },
  });
}

async function askForCommand(ledger: Ledger, title: string, prompt: string): Promise<string | undefined> {
  const known = projectCommands(ledger).map(({ command, detail }) => ({
    label: command,
    description: inert(detail),
    command,
  }));
  const other = { label: 'Another command…', alwaysShow: true, command: '' };
  const picked =
    known.length > 0
      ? await vscode.window.showQuickPick([...known, other], { title, placeHolder: 'Start from', ignoreFocusOut: true })
      : other;
  if (!picked) return undefined;
  // A whole suite rarely shows one criterion, so the command is offered for narrowing.
  const { command: value } = picked;
  return vscode.window.showInputBox({
    title,
    prompt,
    value,
    valueSelection: [value.length, value.length],
    validateInput: unbindable,
    ignoreFocusOut: true,
  });
}

async function bindCommand(projects: Projects, target: Target, ac: number): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uriOf(target.project.writable(), target.file.path));
  const check = await askForCommand(
    target.project.fresh(),
    `Add a Check to Criterion ${ac}`,
    'A command that fails until this criterion is met',
  );
  const ticket = ticketIn(projects, document)?.ticket;
  if (check && ticket)
    await vscode.workspace.applyEdit(workspaceEdit(document, [editToBind(ticket, ac, check.trim())]));
}

export const authoringCommands = (projects: Projects): vscode.Disposable[] => [
  command('ct2.newTicket', async () =>
    create(projects, await chooseProject(requireLedger(projects), 'Create the ticket in which project?')),
  ),
  command('ct2.newTicketFromSelection', () => createFromSelection(projects)),
  ticketCommand(projects, 'ct2.bindCommand', ['draft'], (target, ac: number) => bindCommand(projects, target, ac)),
];
