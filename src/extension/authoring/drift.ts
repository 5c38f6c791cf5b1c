import * as vscode from 'vscode';
import { matchesBaseline } from '../../core/tickets/sealing/drift';
import { Refusal } from '../../ledger/model/problem';
import { STATES } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { applyEdits } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import { editToBecome, ticketIn } from '../editor/documents';
import type { Projects } from '../projects/projects';
import { type Target, ticketCommand } from '../projects/target';
import { VirtualFiles } from '../projects/virtual-files';
import { openDocumentAt, uriOf } from '../ui/files';

const SEALED_STATES = STATES.filter((state) => state !== 'draft');

/** The ticket with its sealed sections put back, and all else as it is, so that a diff shows the drift alone. */
export function asSealed(ledger: Ledger, ticket: Ticket): string {
  const { problems } = matchesBaseline(ticket, readBaseline(ledger, ticket.id));
  return applyEdits(
    ticket.text,
    problems.flatMap(({ fix }) => fix?.edits ?? []),
  );
}

export function driftCommands(projects: Projects): vscode.Disposable[] {
  const sealedFiles = new VirtualFiles<{ path: string; version: number }>('ct2-sealed', async ({ view }, { path }) => {
    const uri = uriOf(view, path);
    return asSealed(
      view,
      ticketIn(projects, openDocumentAt(uri) ?? (await vscode.workspace.openTextDocument(uri)))!.ticket,
    );
  });

  async function restored({ project, file }: Target) {
    const document = await vscode.workspace.openTextDocument(uriOf(project.view, file.path));
    const text = asSealed(project.fresh(), ticketIn(projects, document)!.ticket);
    if (text === document.getText())
      throw new Refusal('not-found', `${file.name} has no change that its sealed text could undo.`);
    return { document, text };
  }

  return [
    sealedFiles.provide(projects),
    ticketCommand(projects, 'ct2.diffSealed', SEALED_STATES, async (target) => {
      const { project, file } = target;
      const { document } = await restored(target);
      const sealed = sealedFiles.uri(project, file.path, { path: file.path, version: document.version });
      await vscode.commands.executeCommand('vscode.diff', sealed, document.uri, `${file.name} (sealed ↔ now)`);
    }),
    // An edit in the editor, so that Undo brings the drifted text back.
    ticketCommand(projects, 'ct2.restoreSealed', SEALED_STATES, async (target) => {
      target.project.writable();
      const { document, text } = await restored(target);
      await vscode.window.showTextDocument(document);
      await vscode.workspace.applyEdit(editToBecome(document, text));
    }),
  ];
}
