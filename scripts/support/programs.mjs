import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from './failure.mjs';
import { ROOT } from './paths.mjs';

const WINDOWS = process.platform === 'win32';

/** The full path of a program given by name or by path, or undefined. */
export function findProgram(name) {
  const folders = name === path.basename(name) ? (process.env.PATH ?? '').split(path.delimiter).filter(Boolean) : ['.'];
  const endings = WINDOWS && !path.extname(name) ? ['.exe', '.cmd'] : [''];
  return folders.flatMap((folder) => endings.map((ending) => path.resolve(folder, name + ending))).find(isExecutable);
}

/** The program that an environment variable names. A wrong value is an error, not a reason to use another. */
export function programFromVariable(variable) {
  const value = process.env[variable];
  if (!value) return undefined;
  const program = findProgram(value);
  if (!program) throw new Failure(`${variable} is "${value}", which is not a program. Correct it or unset it.`);
  return program;
}

function isExecutable(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Runs a program to its end, by default in the repository and on this terminal. */
export function run(program, args, { expectedExit = 0, ...options } = {}) {
  const settings = { cwd: ROOT, stdio: 'inherit', encoding: 'utf8', ...options };
  // Windows starts a batch file only through its shell.
  const result = program.endsWith('.cmd')
    ? spawnSync([program, ...args].map((word) => `"${word}"`).join(' '), { ...settings, shell: true })
    : spawnSync(program, args, settings);
  if (result.status === expectedExit) return result.stdout;

  const cause = result.error?.message ?? (result.signal ? `stopped by ${result.signal}` : `exit ${result.status}`);
  const command = [path.basename(program), ...args].join(' ');
  throw new Failure(`\`${command}\` failed (${cause}).\n${result.stdout ?? ''}${result.stderr ?? ''}`.trimEnd());
}

export const node = (args, options) => run(process.execPath, args, options);
export const npm = (args, options) => run(findProgram('npm') ?? 'npm', args, options);
