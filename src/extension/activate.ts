import * as vscode from 'vscode';
import { BoardViews } from './board/board-views';
import { Diagnostics } from './editor/diagnostics';
import { followMovedTickets } from './editor/follow-moves';
import { keepEditorsFresh } from './editor/keep-fresh';
import { ticketCommands } from './editor/ticket-commands';
import { TicketLenses } from './editor/ticket-lenses';
import { log } from './log';
import { Activity } from './moves/activity';
import { moveCommands } from './moves/commands';
import { projectCommands } from './projects/commands';
import { Projects } from './projects/projects';
import { reviewCommands } from './reviews/commands';
import { provideDraftLenses } from './reviews/draft-lenses';
import { StatusBar } from './status-bar';
import { provideTasks } from './tasks/provider';
import { addLaunchersToTerminals } from './tasks/terminal';

/** Opening a folder only reads it: nothing here runs the project's code or writes a file. */
export function activate(context: vscode.ExtensionContext): void {
  const projects = new Projects(context.workspaceState);
  const activity = new Activity();
  addLaunchersToTerminals(context);
  context.subscriptions.push(
    log,
    projects,
    activity,
    new BoardViews(context.extensionUri, projects, activity),
    // An empty tree is how VS Code shows a welcome view.
    vscode.window.registerTreeDataProvider('ct2.welcome', {
      getChildren: () => [],
      getTreeItem: (item: vscode.TreeItem) => item,
    }),
    new StatusBar(projects),
    new Diagnostics(projects),
    new TicketLenses(projects, activity),
    followMovedTickets(projects),
    keepEditorsFresh(projects),
    provideDraftLenses(projects),
    provideTasks(projects),
    ...projectCommands(projects),
    ...ticketCommands(projects, activity),
    ...moveCommands(projects, activity),
    ...reviewCommands(projects, activity, context.workspaceState),
  );
  log.info(`Ledgers: ${projects.withLedger.map(({ key }) => key).join(', ') || 'none'}`);
}
