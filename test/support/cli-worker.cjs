// Runs the built CLI's commands one after another, which spares each the start of Node. See cli-workers.mjs.
const { arm } = require('./fault-preload.cjs');
const { load, run } = require('./captured-cli.cjs');

let cli;

/** The monotonic clock is the system's, so every worker wakes at one instant. */
function waitUntil(instant) {
  const left = Number(BigInt(instant) - process.hrtime.bigint()) / 1e6;
  if (left > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, left);
}

process.on('message', async ({ cwd, args, fault, release }) => {
  // The CLI remembers the ledger that it opened.
  if (cli?.cwd !== cwd) cli = { cwd, ...load() };
  process.chdir(cwd);
  if (release) waitUntil(release);
  const disarm = fault && arm(fault);
  const began = Number(process.hrtime.bigint());
  const result = await run(cli, args);
  const ended = Number(process.hrtime.bigint());
  process.send({ ...result, operations: disarm?.(), began, ended });
});
