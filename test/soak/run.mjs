// Runs the tests of safety at length: npm run soak -- [rounds] [--seed N] [--only PART]
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import path from 'node:path';
import { parseArgs } from 'node:util';

const PARTS = {
  races: 'test/core/store/races',
  crashes: 'test/core/store/crashes',
  properties: '/properties/',
  'working-trees': 'test/core/safety/working-trees',
  board: 'test/core/live-board',
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string' }, only: { type: 'string', multiple: true } },
});
const { seed = String(randomInt(2 ** 31)), only = Object.keys(PARTS) } = values;
const [rounds = '1000'] = positionals;
if (!/^[1-9]\d*$/.test(rounds) || !/^\d+$/.test(seed) || !only.every((part) => part in PARTS)) {
  console.error(`Usage: npm run soak -- [rounds] [--seed N] [--only ${Object.keys(PARTS).join('|')}]`);
  process.exit(2);
}

console.log(`Soaking with seed ${seed}.`);
const vitest = [
  'node_modules/vitest/vitest.mjs',
  'run',
  '--project',
  'core',
  '--project',
  'fast',
  '--reporter',
  'verbose',
  ...only.map((part) => PARTS[part]),
];
const { status } = spawnSync(process.execPath, vitest, {
  cwd: path.join(import.meta.dirname, '../..'),
  env: { ...process.env, SOAK_ROUNDS: rounds, SOAK_SEED: seed },
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
