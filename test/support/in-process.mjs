/** Runs the built CLI on a thread of this process, which spares each command the start of Node. */
import path from 'node:path';
import { MessageChannel, receiveMessageOnPort, SHARE_ENV, Worker } from 'node:worker_threads';

const TIMEOUT_MS = 120_000;
const signal = new Int32Array(new SharedArrayBuffer(4));
const { port1: port, port2 } = new MessageChannel();
let worker;

/** Waits for it, as `spawnSync` would. */
export function runInProcess(args, { cwd, env }) {
  const options = { env: SHARE_ENV, execArgv: [], workerData: { port: port2, signal }, transferList: [port2] };
  worker ??= new Worker(path.join(import.meta.dirname, 'cli-thread.cjs'), options);
  worker.unref();
  const before = { cwd: process.cwd(), env: { ...process.env } };
  const enter = (place) => {
    process.chdir(place.cwd);
    for (const name of Object.keys(process.env)) delete process.env[name];
    for (const [name, value] of Object.entries(place.env)) if (value !== undefined) process.env[name] = value;
  };
  enter({ cwd, env });
  try {
    Atomics.store(signal, 0, 0);
    port.postMessage(args);
    if (Atomics.wait(signal, 0, 0, TIMEOUT_MS) === 'timed-out') throw new Error(`ct2 ${args.join(' ')} did not end.`);
    return receiveMessageOnPort(port).message;
  } finally {
    enter(before);
  }
}
