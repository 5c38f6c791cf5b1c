// Provides the GitHub CLI for tests. A gh on PATH is never taken: it may be a wrapper that holds someone's credentials.
import fs from 'node:fs';
import path from 'node:path';
import { CACHE } from '../support/paths.mjs';
import { programFromVariable, run } from '../support/programs.mjs';
import { removeFolder } from '../support/scratch.mjs';
import { installFromConda, provideFrom } from './install.mjs';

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

/** The path of the gh that `CT2_TEST_GH` names, else of ours, installed on first use. */
export function provideGh() {
  const own = programFromVariable('CT2_TEST_GH');
  if (own) return own;
  const { folder, program } = provideFrom(SOURCES, 'Install it yourself, and name it in CT2_TEST_GH.');
  return path.join(folder, program);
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
