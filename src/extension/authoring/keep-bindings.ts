import * as vscode from 'vscode';
import { BindingTracker } from '../../features/authoring/binding-tracker';
import { sha256 } from '../../ledger/text/stamps';
import { ticketIn, workspaceEdit } from '../editor/documents';
import type { Projects } from '../projects/projects';

/** Renumbers a draft's bindings as its criteria are inserted, moved and removed. One undo takes back both. */
export function keepBindingsInPlace(projects: Projects): vscode.Disposable {
  const trackers = new WeakMap<vscode.TextDocument, BindingTracker>();
  /** A paste closes its undo step before we can join it, so undo and redo pass through these texts. */
  const halfway = new WeakMap<vscode.TextDocument, Set<string>>();
  const draftIn = (document: vscode.TextDocument) => {
    const open = ticketIn(projects, document);
    return open?.ticket.state === 'draft' ? open : undefined;
  };
  const track = (document: vscode.TextDocument) => {
    const open = draftIn(document);
    if (open) trackers.set(document, new BindingTracker(open.ticket));
  };

  async function follow({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): Promise<void> {
    const open = contentChanges.length > 0 ? draftIn(document) : undefined;
    if (!open) return;
    const { project, ticket } = open;
    const tracker = trackers.get(document);
    if (
      reason !== undefined &&
      halfway.get(document)?.has(sha256(ticket.text)) &&
      vscode.window.activeTextEditor?.document === document
    ) {
      return vscode.commands.executeCommand(reason === vscode.TextDocumentChangeReason.Undo ? 'undo' : 'redo');
    }
    // Undo, redo and a reload from disk each bring bindings of their own.
    const isReload = !document.isDirty && project.fresh().readIfAble(ticket.path) === ticket.text;
    if (!tracker || reason !== undefined || isReload) return track(document);

    const edits = tracker.update(ticket);
    if (edits.length === 0) return;
    halfway.set(document, (halfway.get(document) ?? new Set<string>()).add(sha256(ticket.text)));
    const editor = vscode.window.visibleTextEditors.find((each) => each.document === document);
    // If more has been typed meanwhile the edit is dropped, and the next change asks for it again.
    const renumber = (builder: vscode.TextEditorEdit) =>
      edits.forEach(({ line, insert }) => builder.replace(document.lineAt(line - 1).range, insert[0]!));
    await (editor?.edit(renumber, { undoStopBefore: false, undoStopAfter: false }) ??
      vscode.workspace.applyEdit(workspaceEdit(document, edits)));
    vscode.window.setStatusBarMessage('CT2 renumbered the bindings to follow their criteria.', 4000);
  }

  vscode.workspace.textDocuments.forEach(track);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(track),
    vscode.workspace.onDidChangeTextDocument((event) => void follow(event)),
  );
}
