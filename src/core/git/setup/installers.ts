/** Which installs a checkout needs, going by its lock files and by what the user has installed. */
import fs from 'node:fs';
import path from 'node:path';
import { baseName, folderOf } from '../../../ledger/model/paths';
import { parseObject } from '../../../ledger/text/json';
import { sha256 } from '../../../ledger/text/stamps';
import { hashFile, lstatOf, wayFrom } from '../../../system/files';
import { Git } from '../../../system/git';
import type { Twins } from './checkout';
import { extrasOf, pythonOf } from './python';

interface Installer {
  lock: string;
  manifest: string;
  /** Installs what the lock file says. */
  frozen: string;
  /** Brings the lock file up to date with the manifest, and installs. */
  update: string;
  /** What it leaves in a checkout. Without any, the tool fetches what it needs as it runs. */
  folders: string[];
}

const installer = (
  lock: string,
  manifest: string,
  frozen: string,
  update: string,
  ...folders: string[]
): Installer => ({ lock, manifest, frozen, update, folders });

// prettier-ignore
const INSTALLERS = [
  installer('pnpm-lock.yaml', 'package.json', 'pnpm install --frozen-lockfile', 'pnpm install --no-frozen-lockfile', 'node_modules'),
  installer('yarn.lock', 'package.json', 'yarn install --frozen-lockfile', 'yarn install', 'node_modules', '.pnp.cjs'),
  installer('bun.lock', 'package.json', 'bun install --frozen-lockfile', 'bun install', 'node_modules'),
  installer('bun.lockb', 'package.json', 'bun install --frozen-lockfile', 'bun install', 'node_modules'),
  installer('package-lock.json', 'package.json', 'npm ci', 'npm install', 'node_modules'),
  installer('npm-shrinkwrap.json', 'package.json', 'npm ci', 'npm install', 'node_modules'),
  installer('uv.lock', 'pyproject.toml', 'uv sync --frozen', 'uv sync --inexact', '.venv'),
  installer('poetry.lock', 'pyproject.toml', 'poetry install', 'poetry lock && poetry install', '.venv'),
  installer('Pipfile.lock', 'Pipfile', 'pipenv sync --dev', 'pipenv install --dev', '.venv'),
  installer('composer.lock', 'composer.json', 'composer install', 'composer update --minimal-changes', 'vendor'),
  installer('Gemfile.lock', 'Gemfile', 'bundle install', 'bundle install', 'vendor/bundle'),
  installer('Cargo.lock', 'Cargo.toml', 'cargo fetch --locked', 'cargo fetch'),
  installer('go.sum', 'go.mod', 'go mod download', 'go mod tidy'),
];

const REQUIREMENTS = /^((dev|test)[-_])?requirements([-_.](dev|tests?))?\.txt$/;
const VENVS = ['.venv', 'venv'];

export const isLockFile = (file: string): boolean => INSTALLERS.some(({ lock }) => lock === baseName(file));

export const isManifest = (file: string): boolean =>
  INSTALLERS.some(({ manifest }) => manifest === baseName(file)) ||
  /(^|\/)([^/]*requirements[^/]*|requirements\/[^/]*)\.txt$/.test(file);

/** Whether a file is a lock file that changed along with its manifest, and so needs no reason of its own. */
export const isLockOf = (changed: string[], file: string): boolean =>
  INSTALLERS.some(
    ({ lock, manifest }) => lock === baseName(file) && changed.some((each) => baseName(each) === manifest),
  );

/** The usual manifests, for asking whether a ticket may change one. */
export const MANIFESTS = [...new Set(INSTALLERS.map(({ manifest }) => manifest)), 'requirements.txt'];

export interface Install {
  /** From the repository's root, which is the empty string. */
  folder: string;
  frozen?: string;
  update?: string;
  /** A virtual environment to make first. */
  venv?: string;
  /** Whether a changed file, named from the root, is a manifest of this install. */
  owns: (file: string) => boolean;
  /** `unused` is one that the user has not run, and `on-demand` one that the checks would run themselves. */
  need: 'used' | 'unused' | 'on-demand';
}

const isWithin = (folder: string, file: string): boolean => folder === '' || `${file}/`.startsWith(`${folder}/`);

export const readManifest = (file: string) =>
  parseObject(lstatOf(file)?.isFile() ? fs.readFileSync(file, 'utf8').trim() : undefined);

/** One for each language in a folder. Of several lock files, `packageManager` picks. */
function lockedInstallers(root: string, folder: string, files: Set<string>): Installer[] {
  const manager = readManifest(path.join(root, folder, 'package.json'))?.packageManager;
  const isChosen = ({ frozen }: Installer) =>
    typeof manager === 'string' && manager.startsWith(`${frozen.split(' ')[0]}@`);
  const found = INSTALLERS.filter(({ lock }) => files.has(path.posix.join(folder, lock))).sort(
    (a, b) => Number(isChosen(b)) - Number(isChosen(a)),
  );
  return found.filter((each) => found.find(({ manifest }) => manifest === each.manifest) === each);
}

/** The installs at, above and below the project, outermost first. `files` are all that the checkout has. */
export function installsFor({ git, workdir, user }: Twins, files: string[]): Install[] {
  const project = wayFrom(git.cwd, fs.existsSync(workdir) ? fs.realpathSync(workdir) : workdir);
  const manifests = files.filter((file) => isManifest(file) || isLockFile(file) || baseName(file) === 'setup.py');
  const folders = [...new Set(manifests.map(folderOf))]
    .filter((folder) => isWithin(folder, project) || isWithin(project, folder))
    .sort();
  const [known, installs] = [new Set(manifests), [] as (Install & { manifest: string })[]];
  for (const folder of folders) {
    const has = (checkout: Git, name: string) => fs.existsSync(path.join(checkout.cwd, folder, name));
    const isCovered = (manifest: string) =>
      installs.some((each) => each.manifest === manifest && isWithin(each.folder, folder));
    const add = (manifest: string, install: Omit<Install, 'folder' | 'owns'>, names = [manifest]) => {
      // A manifest belongs to the nearest install above it.
      const isNearest = (file: string) =>
        installs.findLast((each) => each.manifest === manifest && isWithin(each.folder, file))?.folder === folder;
      installs.push({
        ...install,
        folder,
        manifest,
        owns: (file) => names.includes(baseName(file)) && isNearest(file),
      });
    };
    const locked = lockedInstallers(git.cwd, folder, known);
    for (const { manifest, frozen, update, folders: made } of locked) {
      const isUsed = made.some((name) => has(user, name));
      // Below the project, one that nobody has installed is most likely an example or a fixture.
      const need = isUsed ? 'used' : made.length > 0 && isWithin(folder, project) ? 'unused' : 'on-demand';
      const flags = /^(uv|poetry) /.test(frozen)
        ? extrasOf(path.join(git.cwd, folder), path.join(user.cwd, folder), frozen)
        : '';
      add(manifest, { frozen: frozen + flags, update: update + flags, need });
    }
    const { dependencies, devDependencies, workspaces } =
      readManifest(path.join(git.cwd, folder, 'package.json')) ?? {};
    if (!isCovered('package.json') && (dependencies ?? devDependencies ?? workspaces)) {
      const command = 'npm install --no-package-lock';
      add('package.json', { frozen: command, update: command, need: has(user, 'node_modules') ? 'used' : 'on-demand' });
    }
    const venv = VENVS.find((name) => has(user, `${name}/pyvenv.cfg`));
    if (venv && !locked.some(({ folders: made }) => made.includes('.venv'))) {
      const lists = manifests
        .filter((file) => folderOf(file) === folder && REQUIREMENTS.test(baseName(file)))
        .map(baseName);
      const pip = `${pythonOf(venv)} -m pip install`;
      const frozen = lists.length > 0 ? [pip, ...lists.map((list) => `-r ${list}`)].join(' ') : undefined;
      const names = frozen ? lists : ['pyproject.toml'];
      add(
        'requirements.txt',
        { venv: path.posix.join(folder, venv), frozen, update: frozen ?? `${pip} -e .`, need: 'used' },
        names,
      );
    }
  }
  return installs;
}

const SETTINGS_FILE =
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml|\.pnpmfile\.cjs|bunfig\.toml|setup\.(py|cfg)|(uv|poetry)\.toml|\.(nvmrc|python-version|tool-versions)|[^/]*\.prisma|patches\/[^/]*)$/;
const INSTALL_SCRIPT = /^((pre|post)?(install|prepare))$/;

/** A hash of all that decides what set-up installs. A changed test script is none of that. */
export function hashOfInputs(root: string, files: string[], commands: string[]): string {
  const packages = files
    .filter((file) => baseName(file) === 'package.json')
    .map((file) => {
      const { scripts, ...rest } = readManifest(path.join(root, file)) ?? {};
      const own = Object.entries(scripts ?? {}).filter(([name]) => INSTALL_SCRIPT.test(name));
      return { file, text: JSON.stringify([file, rest, own]) };
    });
  // Some installers copy a package that is named by its path.
  const copied = files.some((file) => /(pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/.test(file))
    ? packages.flatMap(({ file, text }) =>
        [...text.matchAll(/"file:([^"]+)"/g)].map(([, place = '']) =>
          path.posix.join(folderOf(file), place).replace(/\/$/, ''),
        ),
      )
    : [];
  const words = new Set(commands.flatMap((command) => command.split(/[\s"';&|]+/)).map(baseName));
  const isInput = (file: string) =>
    baseName(file) !== 'package.json' &&
    (isManifest(file) ||
      isLockFile(file) ||
      SETTINGS_FILE.test(file) ||
      words.has(baseName(file)) ||
      copied.some((folder) => isWithin(folder, file)));
  const hashes = files
    .filter((file) => isInput(file) && lstatOf(path.join(root, file))?.isFile())
    .map((file) => [file, hashFile(path.join(root, file))]);
  return sha256(JSON.stringify([commands, packages, hashes]));
}
