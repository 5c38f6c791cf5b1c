import * as vscode from 'vscode';
import type { State } from '../ledger/vocabulary';
import { createTicket, type NewTicket } from '../workflow/tickets/create';
import type { Project } from './projects/project';
import type { Projects } from './projects/projects';
import { projectCommand } from './projects/target';
import { openFile } from './ui/files';
import { setContext } from './ui/tree';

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

const WAY: State[] = ['draft', 'backlog', 'in-progress', 'in-review', 'done'];

export function provideWalkthrough(projects: Projects): vscode.Disposable[] {
  let told = 0;
  // The steps tick themselves from the ledger, however a ticket was moved.
  const follow = () => {
    const furthest = WAY.findLastIndex((state) => projects.current?.board.catalog.count(state)) + 1;
    if (furthest !== told) void setContext('furthestColumn', (told = furthest));
  };
  return [
    projects.onDidPatch(follow),
    projectCommand(projects, 'ct2.sampleTicket', async (project) => {
      const ledger = project.writable();
      await openFile(ledger, (await createTicket(ledger, sampleFor(project))).path, {
        viewColumn: vscode.ViewColumn.Beside,
      });
    }),
  ];
}
