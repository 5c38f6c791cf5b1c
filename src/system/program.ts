import { execFile } from 'node:child_process';
import { childEnvironment } from './processes';

export interface ProgramOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
}

export interface ProgramResult {
  ok: boolean;
  stdout: string;
  /** Why it failed, in the program's own words where it gave any. */
  failure: string;
  /** The program is not installed. */
  missing: boolean;
}

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Runs a program with an argument list and no shell. Failure is a result, not an exception. */
export function runProgram(program: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  const { cwd, env, timeoutMs } = options;
  const settings = { cwd, env: childEnvironment(env), timeout: timeoutMs, maxBuffer: MAX_OUTPUT_BYTES };
  return new Promise((resolve) => {
    const child = execFile(program, args, { ...settings, windowsHide: true }, (error, stdout, stderr) => {
      const missing = error?.code === 'ENOENT';
      let failure = stderr.trim() || (error?.message ?? '');
      if (missing) failure = `${program} is not installed, or is not on PATH`;
      else if (error?.killed && timeoutMs) failure = `${program} gave no answer in ${timeoutMs / 1000} s`;
      resolve({ ok: !error, stdout, failure, missing });
    });
    child.stdin?.end();
  });
}
