const assert = require('node:assert/strict');
const fs = require('node:fs');
const vscode = require('vscode');
const {
  closeEditors,
  ct2,
  diagnosticsOf,
  eventually,
  extension,
  lensesAbove,
  open,
  pathOf,
  read,
  uriOf,
  write,
} = require('./support.cjs');

const WORKING = '.ct2/in-progress/006-settle-up.md';
const openFiles = () =>
  vscode.window.tabGroups.all.flatMap(({ tabs }) =>
    tabs.map(({ input }) => vscode.workspace.asRelativePath(input.uri)),
  );

describe('a ticket in the editor', () => {
  before(() => extension.activate());
  afterEach(closeEditors);

  it('has its next move above it, and what stops that', async () => {
    assert.deepEqual(await lensesAbove('.ct2/draft/010-decimal-comma.md', '---'), ['Seal', 'Open panel']);
    assert.deepEqual(await lensesAbove('.ct2/backlog/008-command-line.md', '---'), [
      'Start',
      'Waits for 006 (in-progress) to be done.',
      'Return to Draft',
      'Open panel',
      'History',
    ]);
    assert.deepEqual(await lensesAbove('.ct2/done/001-split-an-expense.md', '---'), [
      'Done',
      'Show changes',
      'Open panel',
      'Proven',
      'Landed',
      'History',
    ]);
  });

  it('is unticked and ticked again with no other byte changed', async () => {
    const before = read(WORKING);
    await vscode.commands.executeCommand('ct2.untick', uriOf(WORKING), 1);
    assert.equal(read(WORKING), before.replace('- [x]', '- [ ]'));
    await vscode.commands.executeCommand('ct2.tick', uriOf(WORKING), 1);
    assert.equal(read(WORKING), before);
  });

  it('is not ticked while its check fails', async () => {
    await vscode.commands.executeCommand('ct2.tick', uriOf(WORKING), 2);
    assert.match(read(WORKING), /- \[ \] Small debts/);
    await eventually(async () => assert.match((await lensesAbove(WORKING, 'Small debts'))[0], /^Fails/));
  });

  it('follows a move from a background tab, and leaves the front one alone', async () => {
    await open('.ct2/backlog/009-weighted-shares.md');
    await open('src/money.js');
    ct2('revise', '--from=backlog', '009');
    await eventually(() => assert.deepEqual(openFiles().sort(), ['.ct2/draft/009-weighted-shares.md', 'src/money.js']));
    assert.equal(vscode.window.activeTextEditor.document.uri.fsPath, pathOf('src/money.js'));
    ct2('seal', '009');
  });

  it('is in Problems while it is broken, open or not', async () => {
    const file = '.ct2/draft/050-empty.md';
    write(file, '');
    await eventually(() => assert.match(diagnosticsOf(file).join(), /^1: The file is empty/));
    fs.rmSync(pathOf(file));
    await eventually(() => assert.deepEqual(diagnosticsOf(file), []));
  });
});
