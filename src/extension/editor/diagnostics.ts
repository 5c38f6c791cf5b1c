import * as vscode from 'vscode';
import { paths } from '../../ledger/paths';
import type { Problem } from '../../ledger/problem';
import { TASK_TYPE } from '../tasks/task';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { openDocumentAt, uriOf } from '../ui/files';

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

/** Puts what is wrong with ticket files and the configuration in Problems. */
export class Diagnostics extends Owner {
  /** It shares its name with the problem matcher's owner, so that a task's findings do not linger beside ours. */
  private readonly collection = this.own(vscode.languages.createDiagnosticCollection(TASK_TYPE));

  constructor(private readonly projects: Projects) {
    super();
    this.own(
      projects.onDidPatch(({ project, patch }) =>
        [...patch.removed, ...patch.cards].forEach(({ path }) => this.update(project, path)),
      ),
      projects.onDidTouch(({ project, impact }) => impact?.everything && this.update(project, paths.config)),
      projects.onDidChange(() =>
        this.collection.forEach((uri) => projects.holding(uri) ?? this.collection.delete(uri)),
      ),
    );
  }

  private update(project: Project, path: string): void {
    const uri = uriOf(project.view, path);
    const problems = path === paths.config ? project.view.config.problems : project.board.problems(path);
    if (problems.length > 0)
      this.collection.set(
        uri,
        problems.map((problem) => toDiagnostic(problem, openDocumentAt(uri))),
      );
    else if (this.collection.has(uri)) this.collection.delete(uri);
  }
}
