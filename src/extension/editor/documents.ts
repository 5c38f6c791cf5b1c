import * as vscode from 'vscode';
import type { LineEdit } from '../../ledger/model/problem';
import { STATES } from '../../ledger/model/vocabulary';
import { applyEdits } from '../../ledger/text/lines';
import { Ticket } from '../../ledger/tickets/ticket';
import type { Projects } from '../projects/projects';
import { type Target, targetAt } from '../projects/target';

export const TICKET_FILES: vscode.DocumentSelector = { scheme: 'file', pattern: `**/.ct2/{${STATES.join(',')}}/*.md` };

export interface OpenTicket extends Target {
  /** As typed, saved or not. */
  ticket: Ticket;
}

const parsed = new WeakMap<vscode.TextDocument, { version: number; ticket: Ticket }>();

/** Parsed once for each version of the document, however many features ask. */
export function ticketIn(projects: Projects, document: vscode.TextDocument): OpenTicket | undefined {
  const target = targetAt(projects, document.uri);
  if (!target) return undefined;
  const { version } = document;
  if (parsed.get(document)?.version !== version)
    parsed.set(document, { version, ticket: new Ticket(target.file, document.getText()) });
  return { ...target, ticket: parsed.get(document)!.ticket };
}

export const startOfLine = (line: number): vscode.Range => new vscode.Range(line - 1, 0, line - 1, 0);

export function lens(
  line: number,
  title: string,
  command = '',
  args: unknown[] = [],
  tooltip?: string,
): vscode.CodeLens {
  // A lens drops an ordinary space after its icon.
  const spaced = title.replace(/^(\$\(\S+\)) /, '$1\u200b ');
  return new vscode.CodeLens(startOfLine(line), { title: spaced, command, arguments: args, tooltip });
}

/** The smallest one replacement that turns a document into `text`, so that cursors and marks elsewhere stay put. */
export function editToBecome(document: vscode.TextDocument, text: string): vscode.WorkspaceEdit {
  const old = document.getText();
  const most = Math.min(old.length, text.length);
  // An edit cannot start or end inside a line break or a surrogate pair.
  const splits = (at: number) => /^(\r\n|[\ud800-\udbff][\udc00-\udfff])$/.test(old.slice(Math.max(0, at - 1), at + 1));
  let head = 0;
  while (head < most && old[head] === text[head]) head++;
  if (splits(head)) head--;
  let tail = 0;
  while (tail < most - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  if (tail > 0 && splits(old.length - tail)) tail--;

  const edit = new vscode.WorkspaceEdit();
  const range = new vscode.Range(document.positionAt(head), document.positionAt(old.length - tail));
  edit.replace(document.uri, range, text.slice(head, text.length - tail));
  return edit;
}

export const workspaceEdit = (document: vscode.TextDocument, edits: LineEdit[]): vscode.WorkspaceEdit =>
  editToBecome(document, applyEdits(document.getText(), edits));
