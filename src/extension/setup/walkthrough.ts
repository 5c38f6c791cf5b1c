import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { createTicket, type NewTicket } from '../../core/tickets/create';
import { COLUMNS } from '../../core/tickets/move-table';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { projectCommand } from '../projects/target';
import { command } from '../ui/failures';
import { openFile } from '../ui/files';
import { setContext } from '../ui/tree';

const LISTING_MS = 6_000;
const FILE = 'hello.txt';

/** It needs nothing installed, so that it works in an empty folder. */
const sampleFor = ({ view }: Project): NewTicket => ({
  title: 'Say hello',
  requirements: [`Add a file named ${FILE} that says hello.`],
  constraints: ['Change no other file.'],
  context: 'A first ticket, to see how a check proves a criterion.',
  touchedFiles: [FILE],
  criteria: [
    {
      text: `${FILE} holds the word hello.`,
      commands: [`${process.platform === 'win32' && !view.config.shell ? 'findstr /i' : 'grep -i'} hello ${FILE}`],
    },
  ],
  fields: { 'plan-exempt': 'One line needs no plan.' },
});

/**
 * VS Code lists walkthroughs some time after it is first asked about one, and until then opens its own instead.
 * Marking a step fails for as long as that lasts.
 */
async function openWalkthrough({ id }: vscode.Extension<unknown>, projects: Projects): Promise<void> {
  const walkthrough = `${id}#firstTicket`;
  const mark = (state: string) =>
    vscode.commands.executeCommand(`welcome.markStep${state}`, `${walkthrough}#set-up`).then(
      () => true,
      () => false,
    );
  for (const deadline = Date.now() + LISTING_MS; !(await mark('Incomplete')) && Date.now() < deadline;)
    await sleep(100);
  if (projects.current) await mark('Complete');
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', walkthrough);
}

export function provideWalkthrough(extension: vscode.Extension<unknown>, projects: Projects): vscode.Disposable[] {
  let told = 0;
  // The steps tick themselves from the ledger, however a ticket was moved.
  const follow = () => {
    const furthest = COLUMNS.findLastIndex((state) => projects.current?.board.catalog.count(state)) + 1;
    if (furthest !== told) void setContext('furthestColumn', (told = furthest));
  };
  return [
    projects.onDidPatch(follow),
    command('ct2.openWalkthrough', () => openWalkthrough(extension, projects)),
    projectCommand(projects, 'ct2.sampleTicket', async (project) => {
      const ledger = project.writable();
      const { path, criteria } = await createTicket(ledger, sampleFor(project));
      await openFile(ledger, path, { line: criteria[0]?.line, viewColumn: vscode.ViewColumn.Beside });
    }),
  ];
}
