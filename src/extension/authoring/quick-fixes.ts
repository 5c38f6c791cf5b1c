import * as vscode from 'vscode';
import { DRIFT } from '../../core/tickets/sealing/drift';
import { TICKET_FILES, workspaceEdit } from '../editor/documents';
import type { Projects } from '../projects/projects';
import { problemsIn, toDiagnostic } from './diagnostics';

const { QuickFix } = vscode.CodeActionKind;

/** The fixes come from the core's checks. This only turns them into edits. */
export function provideQuickFixes(projects: Projects): vscode.Disposable {
  const provideCodeActions = (document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] =>
    problemsIn(projects, document).flatMap((problem) => {
      const diagnostic = toDiagnostic(problem, document);
      const { line } = diagnostic.range.start;
      if (!problem.fix || line < range.start.line || line > range.end.line) return [];
      const action = (title: string, more: Partial<vscode.CodeAction>) =>
        Object.assign(new vscode.CodeAction(title, QuickFix), { diagnostics: [diagnostic] }, more);
      const fix = action(problem.fix.title, { edit: workspaceEdit(document, problem.fix.edits), isPreferred: true });
      const title = 'Show diff against sealed';
      return problem.code === DRIFT
        ? [action(title, { command: { title, command: 'ct2.diffSealed', arguments: [document.uri] } }), fix]
        : [fix];
    });
  return vscode.languages.registerCodeActionsProvider(
    TICKET_FILES,
    { provideCodeActions },
    { providedCodeActionKinds: [QuickFix] },
  );
}
