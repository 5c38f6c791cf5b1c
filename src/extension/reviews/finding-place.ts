/** Where a finding of an earlier review is now: in the ticket's own checkout, on the line that it was about. */

import * as vscode from 'vscode';
import { followLine } from '../../core/reviews/follow-line';
import { worktreeRecord } from '../../ledger/records/checkout-records';
import { readSubmission } from '../../ledger/records/submission';
import { Ticket } from '../../ledger/tickets/ticket';
import { startOfLine } from '../editor/documents';
import { Project } from '../projects/project';
import { textAt, workingFile } from '../proof/code-diff';

export interface Raised {
  project: Project;
  ticket: Ticket;
  round: number;
  file: string;
  line?: number;
}

export const fileToFix = ({ project, ticket, file }: Raised): vscode.Uri =>
  workingFile(project, file, worktreeRecord.read(project.view, ticket.id)?.workdir);

export async function lineNow(
  { project, ticket, round, file, line = 1 }: Raised,
  document: vscode.TextDocument,
): Promise<number> {
  const revision = readSubmission(project.view, ticket.id, round)?.commit;
  if (!revision || !vscode.workspace.isTrusted) return line;
  return followLine(await textAt(project, { revision, path: file }), document.getText(), line);
}

export async function openFinding(raised: Raised): Promise<void> {
  const document = await vscode.workspace.openTextDocument(fileToFix(raised));
  await vscode.window.showTextDocument(document, { selection: startOfLine(await lineNow(raised, document)) });
}
