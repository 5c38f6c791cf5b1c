import fs from 'node:fs';
import path from 'node:path';
import { CACHE } from '../support/paths.mjs';
import { npm } from '../support/programs.mjs';
import { removeFolder } from '../support/scratch.mjs';

/** Installs packages into the cache on first use, without their install scripts. Returns their `node_modules`. */
export function providePackages(name, specs) {
  const folder = path.join(CACHE, name);
  // Written last, so that an interrupted install has none and starts over.
  const receipt = path.join(folder, '.installed');
  if (!fs.existsSync(receipt) || fs.readFileSync(receipt, 'utf8') !== specs.join(' ')) {
    console.log(`Installing ${specs.join(' and ')} from npm into ${folder} (once)...`);
    removeFolder(folder);
    fs.mkdirSync(folder, { recursive: true });
    const quiet = ['--no-audit', '--no-fund', '--loglevel=error'];
    npm(['install', '--prefix', folder, '--ignore-scripts', ...quiet, ...specs], { cwd: folder });
    fs.writeFileSync(receipt, specs.join(' '));
  }
  return path.join(folder, 'node_modules');
}
