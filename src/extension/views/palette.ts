/** Keeps the palette short: it shows the everyday commands that apply now, and "More Commands…" has the rest. */

import * as vscode from 'vscode';
import { landingOf } from '../../core/git/branches/landings';
import { type State, STATES } from '../../ledger/model/vocabulary';
import { isLive, listActivities } from '../../ledger/records/activity';
import { stampedWith } from '../../ledger/records/checkout-records';
import { liveRun } from '../../ledger/records/running';
import { Projects } from '../projects/projects';
import { activeTicket } from '../projects/target';
import { command } from '../ui/failures';
import { setContext } from '../ui/tree';

/** By heading. Each is `ct2.` and this name. */
// prettier-ignore
const MORE: Record<string, string[]> = {
  Tickets: ['rename', 'setPriority', 'setLabels', 'putBack', 'sendBack', 'revise', 'drop', 'undrop', 'openTicket', 'showHistory',
    'diffSealed', 'restoreSealed', 'startPlan', 'newCanvas', 'planOnCanvas', 'showCanvas', 'pasteToken'],
  Checks: ['tick', 'untick', 'runChecksBeforeStarting', 'showDoubts', 'recheck', 'recheckAll', 'runGates', 'tryCheckout', 'followUp', 'fixRegression'],
  Git: ['showSubmitted', 'selfReview', 'resolveConflict', 'refreshTicket', 'worktree', 'removeWorktree', 'unpark', 'unparkTicket', 'openPullRequest'],
  Agents: ['build', 'reviewWithAgents', 'showTranscript', 'findWork', 'completeDrafts', 'auto.resume', 'auto.show', 'tryAgent', 'doctor', 'openRole', 'setUpAgent', 'showLessons', 'showMailboxes'],
  Upkeep: ['refresh', 'verify', 'repair', 'restoreLedger', 'reconcile', 'applyBreakers', 'showLog'],
};

async function showMore(extension: vscode.Extension<unknown>): Promise<void> {
  const { contributes } = extension.packageJSON as { contributes: { commands: { command: string; title: string }[] } };
  const titleOf = (id: string) => contributes.commands.find((each) => each.command === id)!.title;
  const items = Object.entries(MORE).flatMap(([heading, names]) => [
    { label: heading, kind: vscode.QuickPickItemKind.Separator, id: '' },
    ...names.map((name) => ({ label: titleOf(`ct2.${name}`), id: `ct2.${name}` })),
  ]);
  const picked = await vscode.window.showQuickPick(items, { placeHolder: 'Choose a CT2 command' });
  if (picked) await vscode.commands.executeCommand(picked.id);
}

export function providePalette(extension: vscode.Extension<unknown>, projects: Projects): vscode.Disposable[] {
  const told = new Map<string, unknown>();
  function update(): void {
    const count = (state: State) => projects.withLedger.some(({ board }) => board.catalog.count(state) > 0);
    const keys = {
      states: STATES.filter(count).join(' '),
      activeState: activeTicket(projects)?.file.state ?? '',
      hasAgents: projects.withLedger.some(
        ({ view }) => listActivities(view).some(isLive) || liveRun(view) !== undefined,
      ),
      hasUnlanded: projects.withLedger.some(
        ({ view, board }) =>
          stampedWith(view, 'unlanded').length > 0 ||
          [...board.landings.keys()].some((id) => landingOf(view, id, board.landings) !== 'landed'),
      ),
    };
    for (const [key, value] of Object.entries(keys)) {
      if (told.get(key) !== value) void setContext(key, value);
      told.set(key, value);
    }
  }

  update();
  return [
    command('ct2.moreCommands', () => showMore(extension)),
    projects.onDidChange(update),
    projects.onDidFocusPanel(update),
    projects.onDidTouch(({ impact }) => impact && update()),
    vscode.window.onDidChangeActiveTextEditor(update),
  ];
}
