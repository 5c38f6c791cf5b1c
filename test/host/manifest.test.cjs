const assert = require('node:assert/strict');
const vscode = require('vscode');
const { extension } = require('./support.cjs');

describe('the manifest', () => {
  const { commands, menus, views } = extension.packageJSON.contributes;
  const declared = commands.map(({ command }) => command).sort();
  before(() => extension.activate());

  it('declares exactly the commands that are registered', async () => {
    const madeForViews = (name) =>
      Object.values(views)
        .flat()
        .some(({ id }) => name.startsWith(`${id}.`) && !declared.includes(name));
    const registered = (await vscode.commands.getCommands()).filter(
      (name) => name.startsWith('ct2.') && !madeForViews(name),
    );
    assert.deepEqual(registered.sort(), declared);
  });

  it('puts only declared commands in menus', () => {
    const unknown = Object.values(menus)
      .flat()
      .filter(({ command }) => !declared.includes(command));
    assert.deepEqual(unknown, []);
  });
});
