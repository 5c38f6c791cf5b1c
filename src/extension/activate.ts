import * as vscode from 'vscode';
import { autonomyCommands } from './agents/autonomy';
import { agentCommands } from './agents/commands';
import { interactiveAgentCommands, provideMcpServers } from './agents/interactive';
import { Mailboxes } from './attention/mailboxes';
import { NeedsYouView } from './attention/needs-view';
import { cardEditCommands } from './authoring/card-edits';
import { authoringCommands } from './authoring/commands';
import { provideConfigHelp } from './authoring/config-help';
import { Diagnostics } from './authoring/diagnostics';
import { driftCommands } from './authoring/drift';
import { importPreviews } from './authoring/import';
import { keepBindingsInPlace } from './authoring/keep-bindings';
import { provideQuickFixes } from './authoring/quick-fixes';
import { provideTicketCompletions } from './authoring/ticket-completions';
import { provideBoards } from './board/board-views';
import { canvasCommands } from './canvas/commands';
import { decisionPanels } from './canvas/panels';
import { followMovedTickets } from './editor/follow-moves';
import { keepEditorsFresh } from './editor/keep-fresh';
import { keepTicksWhileTyping } from './editor/keep-ticks';
import { ticketCommands } from './editor/ticket-commands';
import { checkoutCommands } from './git/checkouts';
import { dropCommands } from './git/dropping';
import { landingCommands } from './git/landing';
import { quickFixCommands } from './git/quick-fix';
import { provideInsights } from './insights/panel';
import { BusyTickets } from './moves/busy-tickets';
import { moveCommands } from './moves/commands';
import { lessonCommands } from './moves/lessons';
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
import { ledgerCommands } from './setup/commands';
import { provideWalkthrough } from './setup/walkthrough';
import { provideTasks } from './tasks/provider';
import { addLaunchersToTerminals } from './tasks/terminal';
import { provideTicketPanels } from './ticket/panels';
import { log } from './ui/log';
import { RowsView } from './ui/tree';
import { HistoryView } from './views/history-view';
import { providePalette } from './views/palette';
import { StatusBar } from './views/status-bar';
import { TicketLenses } from './views/ticket-lenses';
import { KeptEdits } from './webviews/kept-edits';

/** Opening a folder only reads it: nothing here runs the project's code or writes a file. */
export function activate(context: vscode.ExtensionContext): void {
  const { extensionUri, workspaceState } = context;
  const projects = new Projects(workspaceState);
  const busy = new BusyTickets();
  const kept = new KeptEdits(context);
  const desk = new ReviewDesk(projects);
  const threads = new FindingThreads(projects, desk);
  const panels = decisionPanels(extensionUri, projects, kept);
  const runs = runPanels(extensionUri, projects);

  const board = [
    ...provideBoards(extensionUri, projects, busy),
    ...provideTicketPanels(extensionUri, projects, busy, kept),
    ...providePalette(context.extension, projects),
    ...cardEditCommands(projects),
    // An empty tree is how VS Code shows a welcome view.
    new RowsView('ct2.welcome', () => []),
    new StatusBar(projects),
    new HistoryView(projects),
    provideTasks(projects),
    addLaunchersToTerminals(context),
    ...provideInsights(extensionUri, projects),
    ...provideWalkthrough(context.extension, projects),
    ...ledgerCommands(projects),
    ...moveCommands(projects, busy),
  ];
  const day = [
    ...quickFixCommands(projects),
    ...landingCommands(projects, busy),
    ...checkoutCommands(projects, busy),
    ...dropCommands(projects, busy),
  ];
  const editing = [
    new Diagnostics(projects),
    new TicketLenses(projects, busy),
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
    new TestExplorer(projects, busy),
    codeFiles.provide(projects),
    importPreviews.provide(projects),
    outputFiles.provide(projects),
    ...proofCommands(projects, busy),
  ];
  const reviewing = [
    new ReviewView(desk),
    new ReworkView(projects),
    provideDraftLenses(projects, desk),
    ...reviewCommands(projects, busy, desk, workspaceState),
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
  const interactiveAgents = [provideMcpServers(projects), ...interactiveAgentCommands(projects)];
  context.subscriptions.push(
    log,
    projects,
    busy,
    desk,
    threads,
    panels,
    ...planning,
    ...board,
    ...day,
    ...editing,
    ...proof,
    ...reviewing,
    ...interactiveAgents,
  );
  log.info(`Ledgers: ${projects.withLedger.map(({ key }) => key).join(', ') || 'none'}`);
}
