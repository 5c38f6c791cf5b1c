import * as vscode from 'vscode';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { wayInside } from '../../system/files';

export const uriOf = (ledger: Ledger, path: string): vscode.Uri => vscode.Uri.file(ledger.absolute(path));

export const isSameFile = (a: vscode.Uri, b: vscode.Uri): boolean => a.toString() === b.toString();

export const openDocumentAt = (uri: vscode.Uri): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find((document) => isSameFile(document.uri, uri));

/** `line` counts from 1. A file that is not text opens however VS Code sees fit. */
export async function openFile(
  ledger: Ledger,
  path: string,
  options: vscode.TextDocumentShowOptions & { line?: number; character?: number } = {},
): Promise<void> {
  const { line, character = 0, ...rest } = options;
  const selection = line ? new vscode.Range(line - 1, character, line - 1, character) : undefined;
  await vscode.commands.executeCommand('vscode.open', uriOf(ledger, path), { selection, ...rest });
}

/** Gates and checks read the disk, so what the user sees has to be there first. */
export async function saveDocuments(matches: (uri: vscode.Uri) => boolean): Promise<void> {
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && matches(document.uri) && !(await document.save())) {
      throw new Refusal(
        'conflict',
        `${vscode.workspace.asRelativePath(document.uri)} could not be saved. Save it, then try again.`,
      );
    }
  }
}

/** The text tabs that show a file, in any group. */
export const tabsOf = (uri: vscode.Uri): vscode.Tab[] =>
  vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && isSameFile(input.uri, uri));

/** A file's path from a folder, with `/`. Undefined when it lies elsewhere. */
export function pathWithin(folder: string, uri: vscode.Uri): string | undefined {
  return uri.scheme === 'file' ? wayInside(folder, uri.fsPath) : undefined;
}
