import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Failure } from './failure.mjs';
import { ROOT } from './paths.mjs';

const CASES = 'test/conformance/cases';

/** The runner plays one case at a time, so each core gets a runner with its share of them. */
export async function runConformance() {
  const cases = fs.readdirSync(path.join(ROOT, CASES), { recursive: true }).filter((name) => name.endsWith('.txt'));
  const count = Math.min(os.availableParallelism(), Math.max(1, cases.length));
  const runners = Array.from({ length: count }, (_, runner) => {
    const share = cases.filter((_, index) => index % count === runner).map((name) => path.join(CASES, name));
    const args = ['test/conformance/run.mjs', '--bin', 'dist/bin', ...share];
    return once(spawn(process.execPath, args, { cwd: ROOT, stdio: 'inherit' }), 'exit');
  });
  if ((await Promise.all(runners)).some(([code]) => code !== 0)) throw new Failure('A conformance case failed.');
}
