import path from 'node:path';
import * as vscode from 'vscode';
import which from 'which';

/** What a user writes in `tasks.json`. */
export interface Ct2TaskDefinition extends vscode.TaskDefinition {
  command: string;
  args?: string[];
}

export const TASK_TYPE = 'ct2';
const PROBLEM_MATCHER = '$ct2';
const LAUNCHER = path.join(__dirname, 'bin', 'ct2');

/** On Windows the editor's own Node is a GUI program, which cannot read from a terminal. */
export const terminalNode = (): string =>
  (process.platform === 'win32' && which.sync('node.exe', { nothrow: true })) || process.execPath;

/** A program and an argument list, so that nothing becomes shell text. */
export function createTask(
  definition: Ct2TaskDefinition,
  folder: vscode.WorkspaceFolder,
  env: Record<string, string> = {},
): vscode.Task {
  const words = [definition.command, ...(definition.args ?? [])];
  const options = { cwd: folder.uri.fsPath, env: { ELECTRON_RUN_AS_NODE: '1', ...env } };
  const execution = new vscode.ProcessExecution(terminalNode(), [LAUNCHER, ...words], options);
  // VS Code runs tasks only for folders of the workspace, which the tour's is not.
  const scope = folder.index < 0 ? (vscode.workspace.workspaceFolders?.[0] ?? vscode.TaskScope.Workspace) : folder;
  const task = new vscode.Task(definition, scope, words.join(' '), TASK_TYPE, execution, PROBLEM_MATCHER);
  task.presentationOptions = { echo: false, clear: true, showReuseMessage: false };
  return task;
}
