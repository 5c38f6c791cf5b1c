// Runs the built CLI's commands one after another, which spares each the start of Node. See cli-workers.mjs.
const fs = require('node:fs');
const { load } = require('../../dist/start.js');
const { arm } = require('./fault-preload.cjs');

let cli, output;
for (const stream of ['stdout', 'stderr']) process[stream].write = (text) => Boolean((output[stream] += text));
const { writeSync } = fs;
fs.writeSync = (descriptor, data, ...rest) => {
  if (descriptor > 2) return writeSync(descriptor, data, ...rest);
  output[descriptor === 1 ? 'stdout' : 'stderr'] += data;
  return Buffer.byteLength(data);
};

/** The monotonic clock is the system's, so every worker wakes at one instant. */
function waitUntil(instant) {
  const left = Number(BigInt(instant) - process.hrtime.bigint()) / 1e6;
  if (left > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, left);
}

process.on('message', async ({ cwd, args, fault, release }) => {
  // The CLI remembers the ledger that it opened.
  if (cli?.cwd !== cwd) cli = { cwd, ...load() };
  process.chdir(cwd);
  process.argv = [process.execPath, 'ct2', ...args];
  process.exitCode = 0;
  process.stdout.removeAllListeners('error');
  output = { stdout: '', stderr: '' };
  if (release) waitUntil(release);
  const disarm = fault && arm(fault);
  const began = Number(process.hrtime.bigint());
  await cli.main();
  const ended = Number(process.hrtime.bigint());
  process.send({ ...output, code: process.exitCode, operations: disarm?.(), began, ended });
});
