/** Real processes that run many commands each, for tests that need thousands. */
import { fork } from 'node:child_process';
import path from 'node:path';
import { afterAll } from 'vitest';
import { outcome } from './scratch-project.mjs';

/** Long enough for an idle worker to get its command. */
const BARRIER_NS = 2_000_000n;

/** It ends with the test file. */
export function cliWorker() {
  const child = fork(path.join(import.meta.dirname, 'cli-worker.cjs'), { execArgv: [], stdio: 'ignore' });
  afterAll(() => void child.kill());
  let waiting;
  child.on('message', (answer) => waiting.resolve(answer));
  child.on('exit', (code, signal) => waiting?.reject(new Error(`The worker ended with ${code ?? signal}.`)));

  /** `fault` is as in fault-preload.cjs. */
  return async (p, args, { fault, release } = {}) => {
    const { code, stdout, stderr, ...facts } = await new Promise((resolve, reject) => {
      waiting = { resolve, reject };
      child.send({ cwd: p.dir, args, fault, release });
    });
    return Object.assign(outcome(code, stdout, stderr), facts, { args });
  };
}

/** Returns a function that gives each command to a process of its own, and releases them all at one instant. */
export function racers(count) {
  const workers = Array.from({ length: count }, cliWorker);
  return (p, commands) => {
    const release = String(process.hrtime.bigint() + BARRIER_NS);
    return Promise.all(commands.map((args, index) => workers[index](p, args, { release })));
  };
}
