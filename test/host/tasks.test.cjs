const assert = require('node:assert/strict');
const vscode = require('vscode');
const { closeEditors, ct2, diagnosticsOf, eventually, extension, folder, write } = require('./support.cjs');

function exitCodeOf(task) {
  return new Promise((resolve, reject) => {
    const listener = vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      if (execution.task.name !== task.name) return;
      listener.dispose();
      resolve(exitCode);
    });
    vscode.tasks.executeTask(task).then(undefined, reject);
  });
}

const taskNamed = (name) =>
  eventually(async () => {
    const task = (await vscode.tasks.fetchTasks({ type: 'ct2' })).find((each) => each.name === name);
    assert.ok(task, `no task ${name}`);
    return task;
  });

describe('tasks', () => {
  before(() => extension.activate());
  before(closeEditors);

  it('are offered for the ledger and for the ticket in progress', async () => {
    assert.equal(await exitCodeOf(await taskNamed('verify')), 0);
    assert.equal(await exitCodeOf(await taskNamed('ac-verify 006')), 1);
  });

  it("can be written in tasks.json, and a failed gate's checks land in Problems", async () => {
    const { id, path } = JSON.parse(ct2('new', 'Never opened', '--criterion', 'TBD', '--json'));
    const tasks = [{ label: 'seal it', type: 'ct2', command: 'seal', args: [id] }];
    await vscode.workspace.fs.createDirectory(vscode.Uri.joinPath(folder.uri, '.vscode'));
    write('.vscode/.gitignore', '*\n');
    await vscode.workspace.getConfiguration('tasks', folder.uri).update('version', '2.0.0');
    await vscode.workspace.getConfiguration('tasks', folder.uri).update('tasks', tasks);

    assert.equal(await exitCodeOf(await taskNamed('seal it')), 1);
    await eventually(() => assert.match(diagnosticsOf(path).join('\n'), /^\d+: "TBD" reads as a placeholder/m));
  });
});

describe('the terminal', () => {
  it('runs ct2 and its launchers with no Node on PATH but the one in the editor', async () => {
    await extension.activate();
    const terminal = vscode.window.createTerminal();
    const shell = await eventually(() => terminal.shellIntegration ?? assert.fail('no shell integration'));
    let output = '';
    for await (const chunk of shell.executeCommand('PATH="$(dirname "$(command -v ct2)")" ct2-status').read())
      output += chunk;
    terminal.dispose();
    assert.match(output, /006-settle-up/);
  });
});
