// Installs other people's programs into the cache, on first use.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../support/failure.mjs';
import { CACHE } from '../support/paths.mjs';
import { findProgram, npm, run } from '../support/programs.mjs';
import { removeFolder } from '../support/scratch.mjs';

/** Written last, so that an interrupted install has none and starts over. */
const receiptOf = ({ folder }) => path.join(folder, '.installed');

const isInstalled = (source) =>
  fs.existsSync(receiptOf(source)) && fs.readFileSync(receiptOf(source), 'utf8') === source.spec;

function install(source) {
  if (!findProgram(source.needs)) throw new Failure(`${source.needs} is not on PATH.`);
  console.log(`Installing ${source.spec} from ${source.name} into ${source.folder} (once)...`);
  removeFolder(source.folder);
  fs.mkdirSync(CACHE, { recursive: true });
  source.install(source);
  fs.writeFileSync(receiptOf(source), source.spec);
}

/** The source that is installed, or else the first that can be. Each is `{name, spec, folder, needs, install}`. */
export function provideFrom(sources, advice) {
  const installed = sources.find(isInstalled);
  if (installed) return installed;
  const causes = [];
  for (const source of sources) {
    try {
      install(source);
      return source;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      removeFolder(source.folder);
      causes.push(`  ${source.name}: ${error.message}`);
    }
  }
  throw new Failure([`Could not install ${sources[0].spec}.`, ...causes, advice].join('\n'));
}

export function installFromConda({ spec, folder }) {
  const channel = ['--override-channels', '-c', 'conda-forge'];
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', folder, ...channel, spec]);
}

/** Runs none of their install scripts. */
export function addPackages(folder, ...words) {
  fs.mkdirSync(folder, { recursive: true });
  const quiet = ['--no-audit', '--no-fund', '--loglevel=error'];
  npm(['install', '--prefix', folder, '--ignore-scripts', ...quiet, ...words], { cwd: folder });
}

/** Returns the `node_modules` that holds them. */
export function providePackages(name, specs) {
  const folder = path.join(CACHE, name);
  const source = {
    name: 'npm',
    spec: specs.join(' '),
    folder,
    needs: 'npm',
    install: () => addPackages(folder, ...specs),
  };
  provideFrom([source], 'Check that npm can reach its registry.');
  return path.join(folder, 'node_modules');
}
