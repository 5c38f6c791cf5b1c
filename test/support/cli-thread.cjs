// The other end of in-process.mjs.
const { workerData } = require('node:worker_threads');
const { load, run } = require('./captured-cli.cjs');

const { port, signal } = workerData;
port.on('message', async (args) => {
  const result = await run(load(), args).catch((error) => ({ code: 1, stdout: '', stderr: error.stack }));
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.removeAllListeners(name);
  port.postMessage(result);
  Atomics.store(signal, 0, 1);
  Atomics.notify(signal, 0);
});
