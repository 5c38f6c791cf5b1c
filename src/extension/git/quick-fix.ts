import * as vscode from 'vscode';
import { cancelQuick, CHECK_FAILS, currentDiff, type Diff } from '../../app/quick-fix';
import { selfReview } from '../../app/self-review';
import { submittedChange } from '../../core/reviews/change';
import { assertConfirmable } from '../../core/reviews/self-review';
import { titleFault } from '../../core/tickets/create';
import { projectCommands } from '../../core/verify/bind';
import { Refusal } from '../../ledger/model/problem';
import { Ledger } from '../../ledger/reader/ledger';
import { listSome } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import { unbindable } from '../../ledger/tickets/criteria';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { chooseProject, requireLedger, savedTicket, ticketCommand } from '../projects/target';
import { runTaskForReport } from '../tasks/run';
import { command, confirm } from '../ui/failures';
import { uriOf } from '../ui/files';
import { inert } from '../ui/text';

async function cancel(project: Project, { name }: Ticket): Promise<void> {
  const { notes, warnings } = await cancelQuick(project.writable(), name);
  if (warnings.length > 0) void vscode.window.showWarningMessage(inert(warnings.join(' ')));
  void vscode.window.showInformationMessage(inert(['The quick fix is cancelled.', ...notes].join(' ')));
}

/** Files that are new to git are often notes or secrets, so they start out unticked. */
async function chooseFiles({ files, untracked, holder }: Diff): Promise<string[] | undefined> {
  if (files.length === 1 && !holder?.files.length) return files;
  const items = files.map((file) => {
    const description = holder?.files.includes(file)
      ? `named by ${holder.id}, which is in progress`
      : untracked.includes(file)
        ? 'new to git'
        : undefined;
    return { file, label: inert(file), description, picked: !description };
  });
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Quick Fix',
    placeHolder: 'Which files belong to the fix? The others stay as they are.',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  return picked?.map(({ file }) => file);
}

/** The dialog is the confirmation. No task or command line reaches it. Cancelling one that `isNew` undoes it. */
async function askToConfirm(project: Project, ticket: Ticket, { isNew = false } = {}): Promise<void> {
  const ledger = project.writable();
  assertConfirmable(ledger, ticket);
  const files = (await submittedChange(ledger, ticket)).files.map(({ path }) => path);
  const detail = `${ticket.title}\nChanged: ${listSome(files)}\n\nThis writes both reviews in your name, marked self-reviewed.${isNew ? ' Cancel hands your changes back, uncommitted.' : ''}`;
  const choice = await confirm(
    `Its check passes. Approve ${ticket.id} yourself?`,
    detail,
    'Approve',
    'Show Changes',
    ...(isNew ? ['Decide Later'] : []),
  );
  if (choice === 'Show Changes') return vscode.commands.executeCommand('ct2.showSubmitted', uriOf(ledger, ticket.path));
  if (!choice && isNew) return cancel(project, ticket);
  if (choice !== 'Approve') return;
  const result = await selfReview(project.writable(), ticket);
  if (result.outcome !== 'moved') return;
  void vscode.window
    .showInformationMessage(`Ticket ${ticket.id} is done.`, ...(ticket.branch ? ['Land It'] : []))
    .then((land) => land && vscode.commands.executeCommand('ct2.land', uriOf(ledger, result.ticket.path)));
}

/** One box: what is typed is the command, and the project's own are there to choose. */
function askForCheck(ledger: Ledger, { check, fault }: { check: string; fault?: string }): Promise<string | undefined> {
  const known = projectCommands(ledger).map(({ command, detail }) => ({
    label: inert(command),
    description: inert(detail),
    command,
  }));
  const box = vscode.window.createQuickPick<vscode.QuickPickItem & { command: string }>();
  const list = () => {
    const typed = box.value.trim();
    box.items = typed
      ? [{ label: inert(typed), description: unbindable(typed), alwaysShow: true, command: typed }, ...known]
      : known;
  };
  Object.assign(box, {
    title: fault ?? 'Check the Quick Fix',
    placeholder: 'Type or choose a command that shows that it works',
    value: check,
    ignoreFocusOut: true,
  });
  list();
  return new Promise<string | undefined>((resolve) => {
    box.onDidChangeValue(list);
    box.onDidAccept(() => {
      const command = box.selectedItems[0]?.command ?? box.value.trim();
      if (!unbindable(command)) resolve(command);
    });
    box.onDidHide(() => resolve(undefined));
    box.show();
  }).finally(() => box.dispose());
}

async function quickFix(project: Project | undefined): Promise<void> {
  if (!project) return;
  const ledger = project.writable();
  await project.saveCode();
  const files = await chooseFiles(await currentDiff(ledger));
  if (!files?.length) return;
  const title = await vscode.window.showInputBox({
    title: `Quick Fix of ${listSome(files, 3)}`,
    prompt: 'What does the change do? This is the title of its ticket and its commit.',
    ignoreFocusOut: true,
    validateInput: titleFault,
  });
  if (!title) return;
  for (let last: { check: string; fault?: string } = { check: '' }; ;) {
    const check = await askForCheck(ledger, last);
    if (!check) return;
    const text = { flag: '--from-file', value: JSON.stringify({ title, checks: [check], files }) };
    try {
      const { ticket } = await runTaskForReport(project, ['quick'], { text, reveal: true });
      return ticket ? await askToConfirm(project, openTicket(project.fresh(), ticket), { isNew: true }) : undefined;
    } catch (error) {
      if (!(error instanceof Refusal && error.message.startsWith(CHECK_FAILS))) throw error;
      last = { check, fault: 'That check fails, as the terminal shows. Correct it, or press Escape.' };
    }
  }
}

export const quickFixCommands = (projects: Projects): vscode.Disposable[] => [
  command('ct2.quick', async () => quickFix(await chooseProject(requireLedger(projects), 'Fix which project?'))),
  ticketCommand(projects, 'ct2.selfReview', ['in-review'], async (target) =>
    askToConfirm(target.project, await savedTicket(target)),
  ),
];
