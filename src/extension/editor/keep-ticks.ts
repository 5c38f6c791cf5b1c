import * as vscode from 'vscode';
import { editToTick } from '../../ledger/tickets/criteria';
import { readTicket, type Ticket } from '../../ledger/tickets/ticket';
import type { Projects } from '../projects/projects';
import { ticketIn } from './documents';

/**
 * Carries ticks that change on disk into a ticket that is being typed in. VS Code notices a newer file only when its
 * size differs, and a tick keeps the size, so saving would otherwise undo it without a word.
 */
export function keepTicksWhileTyping(projects: Projects): vscode.Disposable {
  const lastOnDisk = new WeakMap<vscode.TextDocument, Ticket>();

  function editsForTicks(document: vscode.TextDocument): vscode.TextEdit[] {
    const open = ticketIn(projects, document);
    const now = open?.file.state === 'in-progress' ? readTicket(open.project.fresh(), open.file) : undefined;
    if (!open || !now) return [];
    const before = lastOnDisk.get(document);
    const edits = now.criteria.flatMap(({ label, checked }, index) => {
      const typed = document.isDirty ? open.ticket.criteria[index] : undefined;
      if (!before || before.criteria[index]?.checked === checked || typed?.label !== label || typed.checked === checked)
        return [];
      return vscode.TextEdit.replace(
        document.lineAt(typed.line - 1).range,
        editToTick(open.ticket.lines, typed, checked).insert[0]!,
      );
    });
    // An edit counts once it shows. A clean document may not have been reloaded yet, and typing starts from what it shows.
    if (edits.length === 0) lastOnDisk.set(document, document.isDirty ? now : open.ticket);
    return edits;
  }

  function apply(document: vscode.TextDocument): void {
    const edit = new vscode.WorkspaceEdit();
    edit.set(document.uri, editsForTicks(document));
    if (edit.size > 0) void vscode.workspace.applyEdit(edit);
  }

  vscode.workspace.textDocuments.forEach(apply);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(apply),
    vscode.workspace.onDidChangeTextDocument(({ document }) => apply(document)),
    vscode.workspace.onWillSaveTextDocument((event) => event.waitUntil(Promise.resolve(editsForTicks(event.document)))),
    projects.onDidTouch(({ impact }) => impact?.files.length && vscode.workspace.textDocuments.forEach(apply)),
  );
}
