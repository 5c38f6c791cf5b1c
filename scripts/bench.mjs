// `npm run bench`. Runs every benchmark, and fails if a target is missed. `npm run bench -- scale 10000` runs one.
import { spawnSync } from 'node:child_process';
import { ROOT } from './support/paths.mjs';

const BENCHMARKS = ['fingerprint', 'canvas-typing', 'step-overhead', 'trials', 'parallel', 'resume', 'stream', 'scale'];
const [asked, ...args] = process.argv.slice(2);

for (const name of asked ? [asked] : BENCHMARKS) {
  const { status } = spawnSync(process.execPath, [`test/bench/${name}.mjs`, ...args], { cwd: ROOT, stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
