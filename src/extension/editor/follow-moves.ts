import * as vscode from 'vscode';
import type { Card } from '../../features/board/card';
import type { Projects } from '../projects/projects';
import { showFailure } from '../ui/failures';
import { isSameFile, tabsOf, uriOf } from '../ui/files';
import { inert } from '../ui/text';

async function retarget(tab: vscode.Tab, from: vscode.Uri, to: vscode.Uri): Promise<void> {
  const { viewColumn } = tab.group;
  const editor = vscode.window.visibleTextEditors.find(
    (each) => each.viewColumn === viewColumn && isSameFile(each.document.uri, from),
  );
  const [selections, visible] = [editor?.selections, editor?.visibleRanges[0]];
  const options = { viewColumn, preview: tab.isPreview, preserveFocus: true };
  if (tab.isActive) {
    const moved = await vscode.window.showTextDocument(to, options);
    if (selections) moved.selections = selections;
    if (visible) moved.revealRange(visible, vscode.TextEditorRevealType.AtTop);
  } else await vscode.commands.executeCommand('vscode.open', to, { ...options, background: true });
  // A preview tab has been replaced already.
  await vscode.window.tabGroups.close(
    tabsOf(from).filter(({ group }) => group.viewColumn === viewColumn),
    true,
  );
}

async function warnOfUnsavedText({ id, state }: Card, from: vscode.Uri, to: vscode.Uri): Promise<void> {
  const message = `Ticket ${id} moved to ${state} while you were typing. Your text is kept, but saving it here would make a second copy.`;
  if (await vscode.window.showWarningMessage(inert(message), 'Compare')) {
    await vscode.commands.executeCommand('vscode.diff', from, to, `${id}: your text ↔ ${state}`);
  }
}

async function follow(card: Card, from: vscode.Uri, to: vscode.Uri): Promise<void> {
  if (tabsOf(from).some(({ isDirty }) => isDirty)) return void warnOfUnsavedText(card, from, to);
  for (const tab of tabsOf(from)) await retarget(tab, from, to);
}

/** Open editors follow a ticket into its new folder, whoever moved it. Unsaved text is never closed. */
export function followMovedTickets(projects: Projects): vscode.Disposable {
  const stranded = new Map<string, vscode.Uri>();
  let following = Promise.resolve();
  return projects.onDidPatch(({ project, patch }) => {
    const keyOf = ({ name }: Card) => `${project.key}/${name}`;
    // One move after another, or a quick second one would find its editor not yet open.
    following = following
      .then(async () => {
        for (const card of patch.removed) {
          const from = uriOf(project.view, card.path);
          if (tabsOf(from).length > 0) stranded.set(keyOf(card), from);
        }
        for (const card of stranded.size > 0 ? patch.cards : []) {
          const [from, to] = [stranded.get(keyOf(card)), uriOf(project.view, card.path)];
          if (!from || !project.view.exists(card.path)) continue;
          stranded.delete(keyOf(card));
          if (!isSameFile(from, to)) await follow(card, from, to);
        }
      })
      .catch(showFailure);
  });
}
