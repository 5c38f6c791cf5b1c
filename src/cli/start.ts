/** Starting is most of a command's time, so the bytecode of what has run is kept in the user's cache folder. */
import envPaths from 'env-paths';
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { crc32 } from 'node:zlib';
import type * as cli from './main';

const BUNDLE = path.join(__dirname, 'cli.js');
const CACHE = path.join(envPaths('ct2', { suffix: '' }).cache, 'bytecode');
/** One for the editor's CT2 and one for a terminal's. Older ones are deleted. */
const KEPT_FILES = 2;
/** The exit codes of a run that may have left out most of its work. */
const STOPPED_EARLY = [1, 2];

interface Cached {
  /** The commands whose code it holds. */
  commands: string[];
  bytecode: Buffer;
}

/** The build keeps the bundle to ASCII, which is far cheaper to read than UTF-8, and makes it one function. */
export function load(source = fs.readFileSync(BUNDLE), cachedData?: Buffer) {
  const script = new vm.Script(source.toString('latin1'), { filename: BUNDLE, cachedData });
  const module = { exports: {} as typeof cli };
  (script.runInThisContext() as (...args: unknown[]) => void)(module, module.exports, require, __dirname, BUNDLE);
  return { ...module.exports, script };
}

/** The file is a checksum, a line of commands, and the bytecode. V8 does not check that, and crashes if it is damaged. */
function readCache(file: string): Cached | undefined {
  try {
    const bytes = fs.readFileSync(file);
    if (bytes.readUInt32LE() !== crc32(bytes.subarray(4))) return undefined;
    const end = bytes.indexOf('\n', 4);
    return { commands: bytes.toString('utf8', 4, end).split(' '), bytecode: bytes.subarray(end + 1) };
  } catch {
    return undefined;
  }
}

function writeCache(file: string, { commands, bytecode }: Cached): void {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(`${commands.join(' ')}\n`), bytecode]);
  bytes.writeUInt32LE(crc32(bytes.subarray(4)));
  try {
    fs.mkdirSync(CACHE, { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, bytes);
    const newestFirst = fs
      .readdirSync(CACHE)
      .map((name) => path.join(CACHE, name))
      .sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
    for (const old of newestFirst.slice(KEPT_FILES)) fs.rmSync(old);
  } catch {
    // Where it cannot write, it compiles each time.
  }
}

/** A `ct2-NAME` launcher passes its name. */
export async function run(launcher?: string): Promise<void> {
  const source = fs.readFileSync(BUNDLE);
  const file = path.join(CACHE, `${crc32(source)}-${process.versions.v8}-${process.arch}`);
  const cached = readCache(file);
  const { main, script, COMMAND_NAMES } = load(source, cached?.bytecode);
  await main(launcher);

  const name = COMMAND_NAMES.find((each) => each === (launcher ?? process.argv[2])) ?? 'help';
  const command = process.argv.includes('--json') ? `${name}:json` : name;
  const commands = cached && !script.cachedDataRejected ? cached.commands : [];
  if (!commands.includes(command) && !STOPPED_EARLY.includes(Number(process.exitCode)))
    writeCache(file, { commands: [...commands, command], bytecode: script.createCachedData() });
  // With nothing left to do, this ends the process without first taking its heap apart.
  process.once('beforeExit', () => process.exit());
}
