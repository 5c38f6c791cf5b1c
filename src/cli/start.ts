/** Starting is most of a command's time, so each command keeps the bytecode of what it ran, beside the bundle. */
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import type * as cli from './main';

const BUNDLE = path.join(__dirname, 'cli.js');
/** A later run may take a path that the first did not, so now and then the bytecode is saved again. */
const CHANCE_OF_SAVING = 0.05;
/** The exit codes of a run that may have left out most of its work. */
const STOPPED_EARLY = [1, 2];

/** The build keeps the bundle to ASCII, which is far cheaper to read than UTF-8, and makes it one function. */
export function load(cachedData?: Buffer) {
  const script = new vm.Script(fs.readFileSync(BUNDLE, 'latin1'), { filename: BUNDLE, cachedData });
  const module = { exports: {} as typeof cli };
  (script.runInThisContext() as (...args: unknown[]) => void)(module, module.exports, require, __dirname, BUNDLE);
  return { ...module.exports, script };
}

function savedIn(file: string): Buffer | undefined {
  try {
    return fs.readFileSync(file);
  } catch {
    return undefined;
  }
}

function save(file: string, script: vm.Script): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(`${file}.${process.pid}`, script.createCachedData(), { flush: true });
    fs.renameSync(`${file}.${process.pid}`, file);
  } catch {
    // Where it cannot write, it compiles each time.
  }
}

/** A `ct2-NAME` launcher passes its name. */
export async function run(launcher?: string): Promise<void> {
  const name = /^[\w.-]+$/.exec(launcher ?? process.argv[2] ?? '')?.[0] ?? 'help';
  const kind = process.argv.includes('--json') ? 'json' : 'text';
  const file = path.join(__dirname, 'bytecode', `${name}-${kind}-${process.versions.v8}`);
  const { main, script } = load(savedIn(file));
  await main(launcher);
  if (
    !STOPPED_EARLY.includes(Number(process.exitCode)) &&
    (script.cachedDataRejected !== false || Math.random() < CHANCE_OF_SAVING)
  )
    save(file, script);
  // With nothing left to do, this ends the process without first taking its heap apart.
  process.once('beforeExit', () => process.exit());
}
