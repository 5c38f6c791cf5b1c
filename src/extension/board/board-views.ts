import * as vscode from 'vscode';
import * as z from 'zod/mini';
import type { BusyTickets } from '../moves/busy-tickets';
import type { Projects } from '../projects/projects';
import { command } from '../ui/failures';
import { hostPage, type PageView } from '../webviews/page';
import { Panels } from '../webviews/panels';
import { BoardHost } from './board-host';
import { FromBoard, type ToBoard } from './protocol';

const BOARD = { bundle: 'board', title: 'CT2 Board', messages: FromBoard };

/** The two places where the board shows: the sidebar, and at most one editor. */
export function provideBoards(extensionUri: vscode.Uri, projects: Projects, busy: BusyTickets): vscode.Disposable[] {
  const open = (view: PageView<ToBoard>) => new BoardHost(view, projects, busy);
  const panels = new Panels(extensionUri, {
    ...BOARD,
    type: 'ct2.boardEditor',
    address: z.object({}),
    resolve: () => ({ open }),
  });
  // After a reload, the tabs that were open stay in front.
  const hasTabs = vscode.window.tabGroups.all.some(({ tabs }) => tabs.some(({ input }) => input !== undefined));
  if (projects.current && !hasTabs && vscode.workspace.getConfiguration().get('ct2.openBoardOnStartup'))
    void vscode.commands.executeCommand('workbench.view.extension.ct2').then(() => panels.show({}));
  return [
    panels,
    vscode.window.registerWebviewViewProvider('ct2.board', {
      resolveWebviewView: (view) => hostPage(extensionUri, view, BOARD, open),
    }),
    command('ct2.openBoard', () => panels.show({})),
  ];
}
