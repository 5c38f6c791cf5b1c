import spawn from 'cross-spawn';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { errnoOf } from './errors';
import { childEnvironment } from './processes';

export interface ProgramOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
  input?: string;
  /** It runs to its end even if we are interrupted or killed. */
  uninterruptible?: boolean;
}

export interface ProgramResult {
  ok: boolean;
  stdout: string;
  /** Why it failed, in the program's own words where it gave any. */
  failure: string;
  /** The program is not installed. */
  missing: boolean;
}

/** Runs a program with an argument list and no shell. Failure is a result, not an exception. */
export function runProgram(program: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  const { cwd, env, timeoutMs, input, uninterruptible } = options;
  const child = spawn(program, args, {
    cwd,
    env: childEnvironment(env),
    detached: uninterruptible,
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text: string) => (output[name] += text));
  // A program may end without reading its input.
  child.stdin.on('error', () => undefined).end(input);

  return new Promise((resolve) => {
    const finish = (ok: boolean, failure: string, missing = false) => {
      clearTimeout(timer);
      resolve({ ok, stdout: output.stdout, failure, missing });
    };
    const giveUp = () => {
      child.kill();
      [child.stdout, child.stderr].forEach((stream) => stream.destroy());
      finish(false, `${program} gave no answer in ${timeoutMs! / 1000} s`);
    };
    const timer = timeoutMs ? setTimeout(giveUp, timeoutMs) : undefined;
    child.once('error', (error) =>
      errnoOf(error) === 'ENOENT'
        ? finish(false, `${program} is not installed, or is not on PATH`, true)
        : finish(false, error.message),
    );
    child.once('close', (code, signal) =>
      finish(code === 0, output.stderr.trim() || (code === 0 ? '' : `${program} ended with ${code ?? signal}`)),
    );
  });
}
