const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const PATIENCE_MS = 20_000;

const extension = vscode.extensions.getExtension('ct2.ct2');
const folder = vscode.workspace.workspaceFolders[0];
const pathOf = (file) => path.join(folder.uri.fsPath, file);
const uriOf = (file) => vscode.Uri.file(pathOf(file));
const read = (file) => fs.readFileSync(pathOf(file), 'utf8');
const write = (file, text) => fs.writeFileSync(pathOf(file), text);

/** Runs the CLI as another process would, behind the editor's back. */
function ct2(...args) {
  const options = {
    cwd: folder.uri.fsPath,
    encoding: 'utf8',
    stdio: 'pipe',
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  };
  return execFileSync(process.execPath, [path.join(extension.extensionPath, 'dist/bin/ct2'), ...args], options);
}

/** Waits until an assertion holds, and fails with its last complaint. */
async function eventually(assertion) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(50)) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const open = (file, options) => vscode.window.showTextDocument(uriOf(file), { preview: false, ...options });

/** The titles of the lenses above the line that holds some text, without their icons. */
async function lensesAbove(file, text) {
  const document = await vscode.workspace.openTextDocument(uriOf(file));
  const line = document.positionAt(document.getText().indexOf(text)).line;
  const lenses = await vscode.commands.executeCommand('vscode.executeCodeLensProvider', document.uri);
  return lenses
    .filter(({ range }) => range.start.line === line)
    .map(({ command }) => command.title.replace(/^\$\(\S+\)\W* /, ''));
}

const diagnosticsOf = (file) =>
  vscode.languages.getDiagnostics(uriOf(file)).map(({ range, message }) => `${range.start.line + 1}: ${message}`);

/** Throws away unsaved text too. */
async function closeEditors() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
}

module.exports = {
  closeEditors,
  ct2,
  diagnosticsOf,
  eventually,
  extension,
  folder,
  lensesAbove,
  open,
  pathOf,
  read,
  uriOf,
  write,
};
