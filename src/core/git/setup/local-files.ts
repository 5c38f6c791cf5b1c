/** What the user's checkout has and git does not bring along: a key, the hooks, and the files in `.worktreeinclude`. */
import fs from 'node:fs';
import path from 'node:path';
import { Ledger } from '../../../ledger/reader/ledger';
import { appendRules, excludeLocally, ignoredAmong, patternFor } from '../../../system/excludes';
import { foldersAbove, lstatOf, wayFrom, wayInside } from '../../../system/files';
import { Git } from '../../../system/git';
import { gitPlaceOf } from '../../../system/git-folder';
import { rootOf } from '../../../system/worktrees';
import { ALL_CODE } from '../files/fingerprint';
import type { Twins } from './checkout';

export const INCLUDE_FILE = '.worktreeinclude';

/** git-crypt looks for its key in each worktree's own git folder. A link to it ends when the user locks the repository. */
export function shareCryptKey({ git, user }: Twins): void {
  const [from, to] = [user, git].map(({ cwd }) => path.join(gitPlaceOf(cwd)!.gitFolder, 'git-crypt')) as [
    string,
    string,
  ];
  if (fs.existsSync(from) && !lstatOf(to)) fs.symlinkSync(from, to, 'junction');
}

/** Husky keeps what starts the hooks in an ignored folder. Without it, git runs none and says nothing. */
async function ignoredHooks(user: Git): Promise<string[]> {
  const folder = await user.ask('config', '--type=path', 'core.hooksPath');
  if (!folder || path.isAbsolute(folder) || !wayInside(user.cwd, path.resolve(user.cwd, folder))) return [];
  return user.paths('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', `:(literal)${folder}`);
}

async function includedFiles({ git, workdir, user }: Twins): Promise<string[]> {
  const lists = [INCLUDE_FILE, path.join(path.relative(git.cwd, workdir), INCLUDE_FILE)];
  if (!lists.some((list) => fs.existsSync(path.join(user.cwd, list)))) return [];
  const rules = `--exclude-per-directory=${INCLUDE_FILE}`;
  const listed = await user.paths('ls-files', '-z', '--others', '--ignored', rules, '--', ...ALL_CODE);
  return [...(await ignoredAmong(user, listed))];
}

/** It replaces nothing, and sees that git ignores the copies even where the rule for them is not committed. */
export async function copyLocalFiles(twins: Twins): Promise<void> {
  const { git, user } = twins;
  const wanted = new Set([...(await ignoredHooks(user)), ...(await includedFiles(twins))]);
  const isFree = (file: string) =>
    !lstatOf(path.join(git.cwd, file)) &&
    foldersAbove(file).every((folder) => lstatOf(path.join(git.cwd, folder))?.isDirectory() !== false);
  const files = [...wanted].filter(isFree);
  // A folder may be ignored by a rule inside it, which is among the copies.
  const [rules, rest] = [files.filter((file) => path.basename(file) === '.gitignore'), new Set(files)];
  const copy = (file: string) => {
    fs.cpSync(path.join(user.cwd, file), path.join(git.cwd, file), { recursive: true, verbatimSymlinks: true });
    rest.delete(file);
  };
  rules.forEach(copy);
  const ignored = await ignoredAmong(git, files);
  const exposed = files.filter((file) => !ignored.has(file));
  if (exposed.length > 0) await excludeLocally(git, exposed.map(patternFor));
  rest.forEach(copy);
}

/** Adds these files, named as from the project, to its `.worktreeinclude`. */
export async function includeInCheckouts(ledger: Ledger, files: string[]): Promise<string> {
  const root = await rootOf(new Git(ledger.project));
  const list = path.join(root, INCLUDE_FILE);
  appendRules(
    list,
    files.map((file) => patternFor(wayFrom(root, path.join(fs.realpathSync(ledger.project), file)))),
  );
  return list;
}
