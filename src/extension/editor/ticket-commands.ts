import * as vscode from 'vscode';
import { inFile, Refusal } from '../../ledger/problem';
import { Catalog } from '../../ledger/tickets/catalog';
import { SECTIONS } from '../../ledger/tickets/ticket';
import { STATES } from '../../ledger/vocabulary';
import { slotTaken } from '../../workflow/board/card';
import { blockersOf } from '../../workflow/board/describe';
import { nextMove } from '../../workflow/moves/table';
import { proofOf } from '../../workflow/proof/criteria-proof';
import { setTicks } from '../../workflow/proof/tick';
import { createTicket } from '../../workflow/tickets/create';
import { startPlan } from '../../workflow/tickets/plan';
import type { Activity } from '../moves/activity';
import type { Projects } from '../projects/projects';
import { chooseProject, requireLedger, savedTicket, type Target, ticketCommand } from '../projects/target';
import { runTask } from '../tasks/run';
import { command, pickProblem } from '../ui/failures';
import { openFile } from '../ui/files';
import { inert } from '../ui/text';

export const askTitle = (title: string): Thenable<string | undefined> =>
  vscode.window.showInputBox({
    title,
    prompt: 'What should change?',
    validateInput: (text) => (text.trim() === '' ? 'A ticket needs a title.' : undefined),
  });

async function newTicket(projects: Projects): Promise<void> {
  const project = await chooseProject(requireLedger(projects), 'Create the ticket in which project?');
  const ledger = project?.writable();
  const title = ledger && (await askTitle('New Ticket'));
  if (!project || !ledger || !title) return;
  const ticket = await createTicket(ledger, { title });
  projects.select(project);
  await openFile(ledger, ticket.path, { line: ticket.lineOfSection(SECTIONS.requirements) + 1, preview: false });
}

async function runChecks(activity: Activity, target: Target, ac?: number): Promise<void> {
  await activity.run({ target, checking: ac ? [ac] : [] }, async () => {
    const { id, state } = await savedTicket(target);
    await target.project.saveCode();
    const flags = [...(ac ? ['--ac', String(ac)] : []), ...(state === 'in-progress' ? ['--tick'] : [])];
    await runTask(target.project, ['ac-verify', id, ...flags], { reveal: true });
  });
}

async function setTick(activity: Activity, target: Target, checked: boolean, given?: number): Promise<void> {
  const ledger = target.project.writable();
  const ticket = await savedTicket(target);
  const choices = ticket.criteria
    .filter((criterion) => criterion.checked !== checked)
    .map(({ number, label }) => ({ label: `AC${number}`, description: inert(label), number }));
  if (!given && choices.length === 0)
    throw new Refusal('not-found', `${ticket.name} has nothing to ${checked ? 'tick' : 'untick'}.`);
  const ac =
    given ??
    (await vscode.window.showQuickPick(choices, { placeHolder: 'Choose a criterion', matchOnDescription: true }))
      ?.number;
  if (!ac) return;
  if (!checked || !proofOf(ledger, ticket)[ac - 1]?.commands.length)
    return setTicks(ledger, ticket.name, [ac], checked);

  await activity.run({ target, checking: [ac] }, async () => {
    await target.project.saveCode();
    await runTask(target.project, ['tick', ticket.id, String(ac)], { reveal: true });
  });
}

async function showBlockers(target: Target): Promise<void> {
  const ticket = await savedTicket(target);
  const catalog = new Catalog(target.project.fresh());
  const slot = nextMove(ticket.state) === 'pickup' ? catalog.files(['in-progress']).map(slotTaken) : [];
  const problems = [...slot, ...blockersOf(catalog, ticket, target.project.board.workOn(ticket.path))];
  await pickProblem(catalog.ledger, `What stops ${ticket.id}`, inFile(ticket.path, problems));
}

export const ticketCommands = (projects: Projects, activity: Activity): vscode.Disposable[] => [
  command('ct2.newTicket', () => newTicket(projects)),
  ticketCommand(projects, 'ct2.openTicket', STATES, ({ project, file }) => openFile(project.view, file.path)),
  ticketCommand(projects, 'ct2.showBlockers', STATES, showBlockers),
  ticketCommand(projects, 'ct2.runChecks', ['in-progress', 'backlog'], (target, ac?: number) =>
    runChecks(activity, target, ac),
  ),
  ticketCommand(projects, 'ct2.tick', ['in-progress'], (target, ac?: number) => setTick(activity, target, true, ac)),
  ticketCommand(projects, 'ct2.untick', ['in-progress'], (target, ac?: number) => setTick(activity, target, false, ac)),
  ticketCommand(projects, 'ct2.startPlan', ['in-progress'], async (target) => {
    const ledger = target.project.writable();
    await openFile(ledger, startPlan(ledger, await savedTicket(target)), { preview: false });
  }),
];
