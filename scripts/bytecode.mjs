// Takes a ticket through a scratch ledger, then saves the bytecode of all that ran, for later commands to start from.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { makeScratchFolder, removeFolder } from './support/scratch.mjs';

const [dist] = process.argv.splice(2);
const { loadEveryCommand, main, script } = createRequire(import.meta.url)(path.join(dist, 'start.js')).load();

const TEXT = 'This line is long enough for any section.';
const SECTIONS = ['requirement', 'constraint', 'context', 'criterion'].flatMap((flag) => [`--${flag}`, TEXT]);
const COMMANDS = [
  ['init'],
  ['new', 'Warm up', '--file', 'src', ...SECTIONS],
  ...['status', 'seal 1', 'pickup', 'plan 1', 'tick 1 1', 'show 1', 'review-enter 1', 'status --json', 'verify'].map(
    (line) => line.split(' '),
  ),
];

const folder = makeScratchFolder('bytecode');
process.chdir(folder);
await loadEveryCommand();
for (const words of COMMANDS) {
  process.argv.splice(2, Infinity, ...words);
  await main();
}
process.chdir(dist);
removeFolder(folder);
fs.writeFileSync(path.join(dist, 'cli.cache'), script.createCachedData());
