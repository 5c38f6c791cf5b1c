import { build } from 'esbuild';
import { createRequire } from 'node:module';
import path from 'node:path';
import { ROOT } from '../../scripts/support/paths.mjs';

const PAIRS = 21;
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** The exports of some modules of src/, bundled as the product's are. */
export async function loadSource(...modules) {
  const outfile = path.join(ROOT, 'test-results', 'bench-source.cjs');
  const contents = modules.map((name) => `export * from './src/${name}';`).join('\n');
  const loader = { '.md': 'text', '.yaml': 'text' };
  await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    platform: 'node',
    outfile,
    loader,
    logLevel: 'error',
  });
  return createRequire(import.meta.url)(outfile);
}

/** `action.before` is not timed. */
export async function time(action) {
  await action.before?.();
  const started = performance.now();
  await action();
  return performance.now() - started;
}

/** Runs the two in turn, so that whatever else the machine is doing weighs on both. */
export async function pairedRatio(ours, yardstick, count = PAIRS) {
  const pairs = [];
  for (let pair = 0; pair < count; pair++) pairs.push([await time(ours), await time(yardstick)]);
  const [ratio, oursMs, yardstickMs] = [([a, b]) => a / b, ([a]) => a, ([, b]) => b].map((pick) =>
    median(pairs.map(pick)),
  );
  return { ratio, oursMs, yardstickMs };
}

/** Prints a figure, and fails the run where it is over its target. */
function judge(name, figure, value, target, unit) {
  const verdict = target === undefined ? '' : `, target ${target}${unit} ${value <= target ? 'met' : 'MISSED'}`;
  console.log(`${name}: ${figure}${verdict}`);
  if (value > target) process.exitCode = 1;
}

export function report(name, { ratio, oursMs, yardstickMs }, target) {
  const figure = `${ratio.toPrecision(3)}× (${oursMs.toFixed(0)} ms against ${yardstickMs.toFixed(0)} ms)`;
  judge(name, figure, ratio, target, '×');
}

export const reportAmount = (name, value, unit, target) =>
  judge(name, `${Math.round(value)}${unit}`, value, target, unit);

/** Like `time`, for an action that blocks. */
export function timeNow(action) {
  const started = performance.now();
  action();
  return performance.now() - started;
}
