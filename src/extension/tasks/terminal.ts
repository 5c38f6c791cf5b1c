import path from 'node:path';
import * as vscode from 'vscode';
import { terminalNode } from './task';

const SETTING = 'ct2.terminal.addCommands';

/** Puts `ct2` and `ct2-*` on the integrated terminal's PATH. They run on the editor's Node, so none need be installed. */
export function addLaunchersToTerminals({
  environmentVariableCollection: variables,
}: vscode.ExtensionContext): vscode.Disposable {
  const options = { applyAtProcessCreation: true, applyAtShellIntegration: true };
  const apply = () => {
    if (!vscode.workspace.getConfiguration().get(SETTING)) return variables.clear();
    variables.description = 'Makes the ct2 commands available';
    variables.prepend('PATH', path.join(__dirname, 'shims') + path.delimiter, options);
    variables.replace('CT2_NODE', terminalNode(), options);
  };
  apply();
  return vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTING) && apply());
}
