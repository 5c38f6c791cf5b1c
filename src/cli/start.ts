/** Loads the bundle of commands with the bytecode that the build saved, which spares each command the compiling. */
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import type * as cli from './main';

const [BUNDLE, CACHE] = ['cli.js', 'cli.cache'].map((name) => path.join(__dirname, name)) as [string, string];

/** Another version of Node rejects the bytecode, and compiles as usual. */
export function load() {
  const cachedData = fs.existsSync(CACHE) ? fs.readFileSync(CACHE) : undefined;
  const source = `(function (module, exports, require, __dirname, __filename) {${fs.readFileSync(BUNDLE, 'utf8')}\n})`;
  const script = new vm.Script(source, { filename: BUNDLE, cachedData });
  const module = { exports: {} as typeof cli };
  (script.runInThisContext() as (...args: unknown[]) => void)(module, module.exports, require, __dirname, BUNDLE);
  return { ...module.exports, script };
}
