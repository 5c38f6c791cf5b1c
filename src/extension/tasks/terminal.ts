import path from 'node:path';
import type * as vscode from 'vscode';

/** Puts `ct2` and `ct2-*` on the integrated terminal's PATH. They run on the editor's Node, so none need be installed. */
export function addLaunchersToTerminals({ environmentVariableCollection: variables }: vscode.ExtensionContext): void {
  const options = { applyAtProcessCreation: true, applyAtShellIntegration: true };
  variables.description = 'Makes the ct2 commands available';
  variables.prepend('PATH', path.join(__dirname, 'shims') + path.delimiter, options);
  variables.replace('CT2_NODE', process.execPath, options);
}
