const assert = require('node:assert/strict');
const vscode = require('vscode');
const {
  closeEditors,
  ct2,
  diagnosticsOf,
  eventually,
  extension,
  lensesAbove,
  open,
  read,
  uriOf,
} = require('./support.cjs');

const DRAFT = '.ct2/draft/010-decimal-comma.md';
const WORKING = '.ct2/in-progress/006-settle-up.md';
const CONFIG = '.ct2/config/harness.yaml';
const { executeCommand } = vscode.commands;

function rangeOf({ document }, text) {
  const at = document.getText().indexOf(text);
  assert.notEqual(at, -1, `"${text}" is not in the document`);
  return new vscode.Range(document.positionAt(at), document.positionAt(at + text.length));
}

const retype = async (editor, from, to) =>
  assert.ok(await editor.edit((edit) => edit.replace(rangeOf(editor, from), to)));
const lineOf = (editor, text) => rangeOf(editor, text).start.line + 1;
const says = (file, pattern) => eventually(() => assert.match(diagnosticsOf(file).join('\n'), pattern));
const fixesAt = (editor, text) =>
  executeCommand('vscode.executeCodeActionProvider', editor.document.uri, rangeOf(editor, text), 'quickfix');

async function completionsAfter(editor, text) {
  const { items } = await executeCommand(
    'vscode.executeCompletionItemProvider',
    editor.document.uri,
    rangeOf(editor, text).end,
  );
  return items.filter(({ kind }) => kind !== vscode.CompletionItemKind.Text).map(({ label }) => label.label ?? label);
}

describe('writing a ticket', () => {
  before(() => extension.activate());
  afterEach(closeEditors);

  it('shows the seal gate as one types, with a quick fix', async () => {
    const editor = await open(DRAFT);
    await retype(editor, '- [ ] Amounts with', '* [ ] Amounts with');
    await says(DRAFT, new RegExp(`^${lineOf(editor, '* [ ]')}: Write this box`, 'm'));
    const [fix] = await fixesAt(editor, '* [ ]');
    await vscode.workspace.applyEdit(fix.edit);
    assert.equal(editor.document.getText(), read(DRAFT));
    await eventually(() => assert.deepEqual(diagnosticsOf(DRAFT), []));
  });

  it('warns of files that another open ticket touches', async () => {
    await retype(await open(DRAFT), 'src/money.js', 'src/settle.js');
    await says(DRAFT, /src\/settle.js is also touched by 006 \(in-progress\)/);
  });

  it('renumbers bindings when a criterion is inserted, and one undo takes both back', async () => {
    const editor = await open(DRAFT);
    await retype(editor, '- [ ] An amount', '- [ ] A new one comes first.\n- [ ] An amount');
    await eventually(() => assert.match(editor.document.getText(), /- AC2: `node -e.*\n- AC3: `node test/));
    await executeCommand('undo');
    await eventually(() => assert.equal(editor.document.getText(), read(DRAFT)));
  });

  it('offers to bind a command to an unbound criterion', async () => {
    assert.deepEqual(await lensesAbove('.ct2/draft/011-recurring-expenses.md', '- [ ]'), ['No check', 'Add one']);
  });

  it('completes fields, values, paths, ids and bindings', async () => {
    const editor = await open(DRAFT);
    assert.ok((await completionsAfter(editor, 'priority: ')).includes('critical'));
    assert.ok((await completionsAfter(editor, '  - src/')).includes('split.js'));
    assert.ok((await completionsAfter(editor, '- AC2: `')).includes('npm test'));
    await retype(editor, 'verdict:', 'dep\nverdict:');
    assert.ok((await completionsAfter(editor, '\ndep')).includes('depends-on'));
    await retype(editor, '\ndep\n', '\ndepends-on:\n  - \n');
    const ids = await completionsAfter(editor, 'depends-on:\n  - ');
    assert.deepEqual(
      ['006', '001', '010'].map((id) => ids.includes(id)),
      [true, true, false],
    );
  });

  it('shows drift on its line, compares it with the sealed text, and restores that', async () => {
    const editor = await open(WORKING);
    await retype(editor, 'Leave the given balances unchanged.', 'Anything goes.');
    await says(WORKING, new RegExp(`^${lineOf(editor, 'Anything goes')}: Constraints changed after sealing`));
    const titles = (await fixesAt(editor, 'Anything goes')).map(({ title }) => title);
    assert.deepEqual(titles.sort(), ['Restore the sealed Constraints', 'Show diff against sealed']);

    await executeCommand('ct2.diffSealed', uriOf(WORKING));
    const diffInput = () => vscode.window.tabGroups.activeTabGroup.activeTab.input;
    const original = await eventually(() => diffInput().original ?? assert.fail('no diff is open'));
    assert.equal((await vscode.workspace.openTextDocument(original)).getText(), read(WORKING));
    await executeCommand('ct2.restoreSealed', uriOf(WORKING));
    assert.equal(editor.document.getText(), read(WORKING));
  });

  it('keeps a tick that changes on disk during typing', async () => {
    const editor = await open(WORKING);
    await retype(editor, 'but not to whom', 'but never to whom');
    ct2('untick', '006', '1');
    await editor.document.save();
    assert.match(read(WORKING), /never to whom[^]*- \[ \] Everyone/);
    ct2('tick', '006', '1');
  });

  it('reports a bad setting with its line, and offers the good ones', async () => {
    const editor = await open(CONFIG);
    await retype(editor, 'max_review_rounds: 3', 'max_review_rounds: many');
    await says(CONFIG, new RegExp(`^${lineOf(editor, 'many')}: .*must be a whole number`));
    assert.ok((await completionsAfter(editor, 'git_merge_method: ')).includes('rebase'));
  });
});
