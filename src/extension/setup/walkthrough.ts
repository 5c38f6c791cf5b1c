import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { createTicket } from '../../core/tickets/create';
import { COLUMNS } from '../../core/tickets/move-table';
import { HELLO_TICKET, makeScratchProject, removeScratchProject } from '../../features/setup/scratch-project';
import { Refusal } from '../../ledger/model/problem';
import { Catalog } from '../../ledger/tickets/catalog';
import { RESTRICTED } from '../projects/project';
import type { Projects } from '../projects/projects';
import { command } from '../ui/failures';
import { uriOf } from '../ui/files';
import { setContext } from '../ui/tree';

const LISTING_MS = 6_000;
/**
 * VS Code lists walkthroughs some time after it is first asked about one, and until then opens its own instead.
 * Marking a step fails for as long as that lasts.
 */
async function openWalkthrough({ id }: vscode.Extension<unknown>, projects: Projects): Promise<void> {
  const walkthrough = `${id}#firstTicket`;
  const mark = (state: string) =>
    vscode.commands.executeCommand(`welcome.markStep${state}`, `${walkthrough}#draft`).then(
      () => true,
      () => false,
    );
  for (const deadline = Date.now() + LISTING_MS; !(await mark('Incomplete')) && Date.now() < deadline;)
    await sleep(100);
  if (projects.practice) await mark('Complete');
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', walkthrough);
}

function endPractice(projects: Projects): void {
  const folder = projects.practice?.key;
  projects.setPractice();
  if (folder) removeScratchProject(folder);
}

/** The tour has a project of its own, so that it leaves no ticket or branch in the user's. */
async function startPractice(projects: Projects): Promise<void> {
  if (!vscode.workspace.isTrusted) throw new Refusal('protocol', RESTRICTED);
  if (!vscode.workspace.workspaceFolders)
    throw new Refusal(
      'not-found',
      'Open any folder first, since VS Code runs checks only then. The tour changes nothing in it.',
    );
  endPractice(projects);
  const ledger = await makeScratchProject();
  const { path } = await createTicket(ledger, HELLO_TICKET);
  projects.setPractice(ledger.project);
  projects.select(projects.practice!);
  await vscode.commands.executeCommand('ct2.showTicket', uriOf(ledger, path), vscode.ViewColumn.Beside);
}

async function takeStep({ practice }: Projects, step: string): Promise<void> {
  const [file] = practice ? new Catalog(practice.fresh()).withId('001') : [];
  if (!practice || !file)
    throw new Refusal('not-found', 'Start with "Open the Practice Ticket", in the first step of the tour.');
  if (step !== 'work') return vscode.commands.executeCommand(`ct2.${step}`, uriOf(practice.view, file.path));
  if (file.state !== 'in-progress') throw new Refusal('wrong-state', 'Seal the ticket and start it first.');
  await vscode.workspace.fs.writeFile(uriOf(practice.view, 'hello.txt'), Buffer.from('hello\n'));
}

export function provideWalkthrough(extension: vscode.Extension<unknown>, projects: Projects): vscode.Disposable[] {
  let told = 0;
  // The steps tick themselves, however the ticket was moved.
  const follow = () => {
    const furthest = COLUMNS.findLastIndex((state) => projects.practice?.board.catalog.count(state)) + 1;
    if (furthest !== told) void setContext('furthestColumn', (told = furthest));
  };

  return [
    projects.onDidPatch(follow),
    projects.onDidChange(follow),
    command('ct2.openWalkthrough', () => openWalkthrough(extension, projects)),
    command('ct2.sampleTicket', () => startPractice(projects)),
    command('ct2.tourStep', (step: string) => takeStep(projects, step)),
    command('ct2.endTour', () => endPractice(projects)),
    { dispose: () => projects.practice && removeScratchProject(projects.practice.key) },
  ];
}
