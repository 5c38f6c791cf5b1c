// The module that VS Code loads into its extension host. It runs every *.test.cjs beside it.
const fs = require('node:fs');
const path = require('node:path');
const Mocha = require('mocha');

exports.run = async function run() {
  const mocha = new Mocha({ ui: 'bdd', timeout: 30_000, forbidOnly: Boolean(process.env.CI) });
  if (process.env.HOST_TESTS_MATCHING) mocha.fgrep(process.env.HOST_TESTS_MATCHING);
  for (const name of fs.readdirSync(__dirname).sort()) {
    if (name.endsWith('.test.cjs')) mocha.addFile(path.join(__dirname, name));
  }

  const { passes, failures } = await new Promise((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats));
  });
  if (failures > 0) throw new Error(`${failures} of the host tests failed.`);
  if (passes === 0) throw new Error('No host test ran.');
};
