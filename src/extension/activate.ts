import * as vscode from 'vscode';
import { agentCommands } from './agents';
import { Mailboxes } from './attention/mailboxes';
import { NeedsYouView } from './attention/needs-view';
import { authoringCommands } from './authoring/commands';
import { provideConfigHelp } from './authoring/config-help';
import { Diagnostics } from './authoring/diagnostics';
import { driftCommands } from './authoring/drift';
import { keepBindingsInPlace } from './authoring/keep-bindings';
import { provideQuickFixes } from './authoring/quick-fixes';
import { provideTicketCompletions } from './authoring/ticket-completions';
import { autonomyCommands } from './autonomy';
import { BoardViews } from './board/board-views';
import { canvasCommands } from './canvas/commands';
import { DecisionPanels } from './canvas/panels';
import { checkoutCommands } from './day/checkouts';
import { dropCommands } from './day/dropping';
import { landingCommands } from './day/landing';
import { quickFixCommands } from './day/quick-fix';
import { followMovedTickets } from './editor/follow-moves';
import { keepEditorsFresh } from './editor/keep-fresh';
import { keepTicksWhileTyping } from './editor/keep-ticks';
import { ticketCommands } from './editor/ticket-commands';
import { TicketLenses } from './editor/ticket-lenses';
import { HistoryView } from './history-view';
import { provideInsights } from './insights/panel';
import { lessonCommands } from './lessons';
import { log } from './log';
import { Activity } from './moves/activity';
import { moveCommands } from './moves/commands';
import { projectCommands } from './projects/commands';
import { Projects } from './projects/projects';
import { codeFiles } from './proof/code-diff';
import { proofCommands } from './proof/commands';
import { ProofGutter } from './proof/gutter';
import { outputFiles } from './proof/output';
import { TestExplorer } from './proof/test-explorer';
import { reviewCommands } from './reviews/commands';
import { ReviewDesk } from './reviews/desk';
import { provideDraftLenses } from './reviews/draft-lenses';
import { findingCommands } from './reviews/finding-commands';
import { ReviewView } from './reviews/review-view';
import { ReworkView } from './reviews/rework-view';
import { FindingThreads } from './reviews/threads';
import { runPanels } from './run-panel/panels';
import { provideMcpServers, selfDrivenCommands } from './self-driven';
import { StatusBar } from './status-bar';
import { provideTasks } from './tasks/provider';
import { addLaunchersToTerminals } from './tasks/terminal';
import { RowsView } from './ui/tree';
import { provideWalkthrough } from './walkthrough';

/** Opening a folder only reads it: nothing here runs the project's code or writes a file. */
export function activate(context: vscode.ExtensionContext): void {
  const { extensionUri, workspaceState } = context;
  const projects = new Projects(workspaceState);
  const activity = new Activity();
  const desk = new ReviewDesk(projects);
  const threads = new FindingThreads(projects, desk);
  const panels = new DecisionPanels(extensionUri, projects, workspaceState);
  const runs = runPanels(extensionUri, projects);

  const board = [
    new BoardViews(extensionUri, projects, activity),
    // An empty tree is how VS Code shows a welcome view.
    new RowsView('ct2.welcome', () => []),
    new StatusBar(projects),
    new HistoryView(projects),
    provideTasks(projects),
    addLaunchersToTerminals(context),
    ...provideInsights(extensionUri, projects),
    ...provideWalkthrough(context.extension, projects),
    ...projectCommands(projects),
    ...moveCommands(projects, activity),
  ];
  const day = [
    ...quickFixCommands(projects),
    ...landingCommands(projects, activity),
    ...checkoutCommands(projects, activity),
    ...dropCommands(projects, activity),
  ];
  const editing = [
    new Diagnostics(projects),
    new TicketLenses(projects, activity),
    followMovedTickets(projects),
    keepEditorsFresh(projects),
    keepTicksWhileTyping(projects),
    keepBindingsInPlace(projects),
    provideQuickFixes(projects),
    provideTicketCompletions(projects),
    provideConfigHelp(),
    ...ticketCommands(projects),
    ...authoringCommands(projects),
    ...driftCommands(projects),
  ];
  const proof = [
    new ProofGutter(extensionUri, projects),
    new TestExplorer(projects, activity),
    codeFiles.provide(projects),
    outputFiles.provide(projects),
    ...proofCommands(projects, activity),
  ];
  const reviewing = [
    new ReviewView(desk),
    new ReworkView(projects),
    provideDraftLenses(projects, desk),
    ...reviewCommands(projects, activity, desk, workspaceState),
    ...findingCommands(projects, desk, threads),
  ];
  const planning = [
    new NeedsYouView(projects, panels),
    new Mailboxes(projects),
    ...canvasCommands(projects, panels),
    ...lessonCommands(projects),
    ...agentCommands(projects, panels),
    ...autonomyCommands(projects, panels, runs),
    runs,
  ];
  const selfDriven = [provideMcpServers(projects), ...selfDrivenCommands(projects)];
  context.subscriptions.push(
    log,
    projects,
    activity,
    desk,
    threads,
    panels,
    ...planning,
    ...board,
    ...day,
    ...editing,
    ...proof,
    ...reviewing,
    ...selfDriven,
  );
  log.info(`Ledgers: ${projects.withLedger.map(({ key }) => key).join(', ') || 'none'}`);
}
