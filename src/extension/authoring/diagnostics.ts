import * as vscode from 'vscode';
import { findingsFor } from '../../features/authoring/findings';
import { parseConfig } from '../../ledger/config/config';
import { paths } from '../../ledger/model/paths';
import type { Problem } from '../../ledger/model/problem';
import { ticketIn } from '../editor/documents';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { TASK_TYPE } from '../tasks/task';
import { Owner } from '../ui/disposables';
import { openDocumentAt, uriOf } from '../ui/files';

const TYPING_PAUSE_MS = 150;

function rangeOf({ line, excerpt }: Problem, document: vscode.TextDocument | undefined): vscode.Range {
  if (!document) return new vscode.Range(line - 1, 0, line - 1, Number.MAX_SAFE_INTEGER);
  const { text, range, lineNumber, firstNonWhitespaceCharacterIndex } = document.lineAt(
    Math.min(Math.max(line, 1), document.lineCount) - 1,
  );
  const at = excerpt ? text.indexOf(excerpt) : -1;
  if (excerpt && at !== -1) return new vscode.Range(lineNumber, at, lineNumber, at + excerpt.length);
  return range.with(new vscode.Position(lineNumber, firstNonWhitespaceCharacterIndex));
}

export function toDiagnostic(problem: Problem, document?: vscode.TextDocument): vscode.Diagnostic {
  const severity = problem.warning ? vscode.DiagnosticSeverity.Warning : vscode.DiagnosticSeverity.Error;
  return Object.assign(new vscode.Diagnostic(rangeOf(problem, document), problem.message, severity), {
    source: 'ct2',
    code: problem.code,
  });
}

/** What is wrong with a ledger file as it stands in its editor. */
export function problemsIn(projects: Projects, document: vscode.TextDocument): Problem[] {
  if (projects.holding(document.uri)?.path === paths.config) return parseConfig(document.getText()).problems;
  const open = ticketIn(projects, document);
  if (!open) return [];
  const { board, view } = open.project;
  // The editor decodes what the core refuses, such as another encoding, and the core has the last word.
  if (!document.isDirty && board.card(open.file.path)?.broken) return board.problems(open.file.path);
  if (view.exists(open.file.path)) return findingsFor(board.catalog, open.ticket, board.openScopes);
  const message =
    'This ticket is no longer here, so saving would make a second copy. Take your changes to where it is now.';
  return document.isDirty ? [{ code: 'moved', line: 1, message }] : [];
}

/** Problems holds what is wrong with any ticket file and, for those in an editor, their gates as well. */
export class Diagnostics extends Owner {
  /** It shares its name with the problem matcher's owner, so that a task's findings do not linger beside ours. */
  private readonly collection = this.own(vscode.languages.createDiagnosticCollection(TASK_TYPE));
  private pause: NodeJS.Timeout | undefined;

  constructor(private readonly projects: Projects) {
    super();
    const soon = ({ uri }: { uri: vscode.Uri }) => projects.holding(uri) && this.updateOpenFilesSoon();
    this.own(
      projects.onDidPatch(({ project, patch }) =>
        [...patch.removed, ...patch.cards].forEach(({ path }) => this.update(project, path)),
      ),
      projects.onDidTouch(({ project, impact }) => {
        if (impact?.everything) this.update(project, paths.config);
        if (impact) this.updateOpenFilesSoon();
      }),
      projects.onDidChange(() => {
        this.collection.forEach((uri) => projects.holding(uri) ?? this.collection.delete(uri));
        this.updateOpenFilesSoon();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => soon(document)),
      vscode.workspace.onDidOpenTextDocument(soon),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.updateFile(uri)),
      { dispose: () => clearTimeout(this.pause) },
    );
  }

  private updateOpenFilesSoon(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(
      () => vscode.workspace.textDocuments.forEach(({ uri }) => this.updateFile(uri)),
      TYPING_PAUSE_MS,
    );
  }

  private updateFile(uri: vscode.Uri): void {
    const held = this.projects.holding(uri);
    if (held) this.update(held.project, held.path);
  }

  private update({ view, board }: Project, path: string): void {
    const uri = uriOf(view, path);
    const document = openDocumentAt(uri);
    const problems = document
      ? problemsIn(this.projects, document)
      : path === paths.config
        ? view.config.problems
        : board.problems(path);
    if (problems.length > 0)
      this.collection.set(
        uri,
        problems.map((problem) => toDiagnostic(problem, document)),
      );
    else if (this.collection.has(uri)) this.collection.delete(uri);
  }
}
