// Provides the GitHub CLI for tests. A gh on PATH is never taken: it may be a wrapper that holds someone's credentials.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../support/failure.mjs';
import { CACHE } from '../support/paths.mjs';
import { findProgram, programFromVariable, run } from '../support/programs.mjs';
import { removeFolder } from '../support/scratch.mjs';

/** Where gh can be installed from, best first. */
const SOURCES = [
  {
    name: 'conda-forge',
    spec: 'gh=2.102.0',
    folder: path.join(CACHE, 'gh-conda'),
    needs: 'micromamba',
    install: installFromConda,
    program: 'bin/gh',
  },
  {
    name: 'Debian',
    spec: 'gh',
    folder: path.join(CACHE, 'gh-debian'),
    needs: 'apt-get',
    install: unpackFromDebian,
    program: 'usr/bin/gh',
  },
];

const programOf = ({ folder, program }) => path.join(folder, program);

/** Written last, so that an interrupted install has none and starts over. */
const receipt = (source) => path.join(source.folder, '.installed');

const isInstalled = (source) =>
  [receipt(source), programOf(source)].every((file) => fs.existsSync(file)) &&
  fs.readFileSync(receipt(source), 'utf8') === source.spec;

/** The path of the gh that `CT2_TEST_GH` names, else of ours, installed on first use. */
export const provideGh = () =>
  programFromVariable('CT2_TEST_GH') ?? programOf(SOURCES.find(isInstalled) ?? installFirstThatWorks());

function installFirstThatWorks() {
  const causes = [];
  for (const source of SOURCES) {
    try {
      if (!findProgram(source.needs)) throw new Failure(`${source.needs} is not on PATH.`);
      console.log(`Installing ${source.spec} from ${source.name} into ${source.folder} (once)...`);
      removeFolder(source.folder);
      fs.mkdirSync(CACHE, { recursive: true });
      source.install(source);
      fs.writeFileSync(receipt(source), source.spec);
      return source;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      removeFolder(source.folder);
      causes.push(`  ${source.name}: ${error.message}`);
    }
  }
  throw new Failure(
    ['Could not install gh.', ...causes, 'Install it yourself, and name it in CT2_TEST_GH.'].join('\n'),
  );
}

function installFromConda({ spec, folder }) {
  const channel = ['--override-channels', '-c', 'conda-forge'];
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', folder, ...channel, spec]);
}

/** Package lists of our own need no root, and a new container has none. */
function unpackFromDebian({ spec, folder }) {
  const apt = path.join(folder, 'apt');
  fs.mkdirSync(path.join(apt, 'lists/partial'), { recursive: true });
  const options = ['-qq', '-o', `Dir::State::Lists=${apt}/lists`, '-o', `Dir::Cache=${apt}`];
  for (const step of [['update'], ['download', spec]])
    run('apt-get', [...options, ...step], { cwd: apt, stdio: 'pipe' });
  const archive = fs.readdirSync(apt).find((name) => name.endsWith('.deb'));
  run('dpkg-deb', ['--extract', path.join(apt, archive), folder]);
  removeFolder(apt);
}
