/**
 * Everything that rewrites or removes a user's working files goes through here. Whatever git could not bring back is
 * saved first, or the command refuses and names it. Each function returns the warnings that say what was saved.
 */
import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../../ledger/model/problem';
import { listSome } from '../../../ledger/text/lines';
import { describeError } from '../../../system/errors';
import { ignoredEntries, keepIgnoring } from '../../../system/excludes';
import { filesUnder, foldersAbove, haveSameBytes, lstatOf } from '../../../system/files';
import { Git } from '../../../system/git';
import { submoduleFolders } from '../../../system/submodules';
import {
  diffTrees,
  type EntryChange,
  isRepository,
  treeWithChanges,
  unrecoverable,
} from '../../../system/tree-entries';
import { emptyTree } from '../../../system/trees';
import { releaseForeignWorktrees } from '../../../system/worktree-links';
import { rootOf } from '../../../system/worktrees';
import { dropUnneeded, newSavedFolder, savedWarning, saveFiles } from './saved-files';

export interface GuardedRewrite {
  /** The commits or trees that the files go between. */
  from: string;
  to: string;
  /** Files that are written although the two trees agree on them. */
  also?: string[];
  /** Files of which the caller has an exact copy. */
  saved?: string[];
  /** Ignore rules that the change takes away are meant to go. */
  dropsRules?: boolean;
  /** What to do about a file that is in the way. */
  advice?: string;
}

/** What only an install or a tool makes. */
const GENERATED =
  /(^|\/)(node_modules|\.venv|\.tox|\.nox|__pycache__|\.(pytest|mypy|ruff)_cache|\.gradle|\.next|\.nuxt|\.svelte-kit|\.turbo|\.parcel-cache|\.nyc_output|[^/]*\.(pyc|tsbuildinfo|egg-info))$/;
/** People use these names too, so they count only where an ignore rule names that very folder. */
const BUILD_FOLDER = /(^|\/)(dist|build|target|obj|coverage|vendor|venv|Pods)$/;

/** What stands where a file is to be written, and is not in `from`. Git would take an ignored one for expendable. */
function filesInTheWay(root: string, changes: EntryChange[]): string[] {
  const leaving = changes.filter(({ from }) => from && !isRepository(from)).map((change) => change.path);
  const [known, byLowerCase] = [new Set(leaving), new Map(leaving.map((file) => [file.toLowerCase(), file]))];
  const statsOf = (file: string) => lstatOf(path.join(root, file));
  // Where the file system ignores case, a file that is renamed is in its own way.
  const isLeaving = (file: string, twin = byLowerCase.get(file.toLowerCase())) =>
    known.has(file) || (twin !== undefined && statsOf(twin)?.ino === statsOf(file)?.ino);
  const standing = changes.flatMap(({ path: file, to }) => {
    const above = to && foldersAbove(file).find((folder) => statsOf(folder)?.isDirectory() === false);
    if (!to || above) return above ?? [];
    return isRepository(to) && statsOf(file)?.isDirectory() ? [] : filesUnder(root, file);
  });
  return [...new Set(standing)].filter((file) => !isLeaving(file));
}

/** Guards `write`, which takes the working files from one tree to another. */
export async function rewriteFiles(
  checkout: Git,
  rewrite: GuardedRewrite,
  write: () => Promise<void>,
): Promise<string[]> {
  const { from, to, also = [], advice = 'Move it out of the way, and try again.' } = rewrite;
  const git = checkout.in(await rootOf(checkout));
  const changes = await diffTrees(git, from, to);
  const inTheWay = filesInTheWay(git.cwd, changes);
  if (inTheWay.length > 0)
    throw new Refusal('git', `That would overwrite ${listSome(inTheWay)}, of which git has no copy. ${advice}`);
  const { excluded, exposed } = await keepIgnoring(git, rewrite.dropsRules ? [] : changes);
  if (exposed.length > 0)
    throw new Refusal(
      'git',
      `Git would no longer ignore ${listSome(exposed)}, so a commit could take it in. ${advice}`,
    );

  const saved = new Set(rewrite.saved);
  const replaced = [...changes.filter((change) => change.from).map((change) => change.path), ...also];
  const files = await unrecoverable(
    git,
    from,
    [...new Set(replaced)].filter((file) => !saved.has(file)),
  );
  const folder = await newSavedFolder(git, 'files');
  saveFiles(git.cwd, files, folder);
  const [outcome] = await Promise.allSettled([write()]);
  const warnings = savedWarning(dropUnneeded(git.cwd, files, folder), folder);
  if (outcome.status === 'rejected') throw new Refusal('git', [describeError(outcome.reason), ...warnings].join(' '));
  const rule = `The ignore rule for ${listSome(excluded)} is not here any more, so .git/info/exclude now has one.`;
  return excluded.length > 0 ? [...warnings, rule] : warnings;
}

/** The same for a move of HEAD. Where git is set to take submodules along, their files are guarded too. */
async function moveCheckout(
  git: Git,
  to: string,
  options: Partial<GuardedRewrite>,
  write: () => Promise<void>,
): Promise<string[]> {
  const from = (await git.resolve('HEAD')) ?? (await emptyTree(git));
  const recurses = (await git.ask('config', '--type=bool', 'submodule.recurse')) === 'true';
  const warnings: string[] = [];
  let step = write;
  for (const change of recurses ? await diffTrees(git, from, to) : []) {
    const [inner, submodule] = [step, git.in(path.join(await rootOf(git), change.path))];
    if (!isRepository(change.from) || !lstatOf(path.join(submodule.cwd, '.git'))) continue;
    const target = isRepository(change.to)
      ? await submodule.resolve(`${change.to!.id}^{commit}`)
      : await emptyTree(git);
    if (target) step = async () => void warnings.push(...(await moveCheckout(submodule, target, options, inner)));
  }
  return [...(await rewriteFiles(git, { ...options, from, to }, step)), ...warnings];
}

export async function switchBranch(git: Git, branch: string): Promise<string[]> {
  const tip = (await git.localBranch(branch)) ?? (await git.remoteBranch(branch));
  if (!tip) throw new Refusal('git', `There is no branch ${branch}.`);
  releaseForeignWorktrees(git.cwd);
  return moveCheckout(git, tip, {}, () =>
    git.runWhole('switch', '--quiet', '--no-overwrite-ignore', '--end-of-options', branch),
  );
}

export const fastForward = (git: Git, commit: string): Promise<string[]> =>
  moveCheckout(git, commit, { dropsRules: true }, () =>
    git.runWhole('merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', commit),
  );

/** Makes some files, named as from the folder that `git` runs in, as they are in a commit. They are staged too. */
export async function takeFiles(git: Git, commit: string, files: string[]): Promise<string[]> {
  const changes = await diffTrees(
    git,
    'HEAD',
    commit,
    files.map((file) => `:(literal)${file}`),
  );
  if (changes.length === 0) return [];
  const pathspecs = changes.map((change) => `:(top,literal)${change.path}`);
  // After a kill, some are there already.
  const pending = new Set(
    await git.paths('diff', '--name-only', '--no-renames', '--no-relative', '-z', commit, '--', ...pathspecs),
  );
  const lacking = changes.filter((change) => pending.has(change.path));
  const to = await treeWithChanges(git.in(await rootOf(git)), 'HEAD', lacking);
  return rewriteFiles(git, { from: 'HEAD', to, dropsRules: true }, () =>
    git.runOn(
      lacking.map((change) => `:(top,literal)${change.path}`),
      ...['restore', `--source=${commit}`, '--staged', '--worktree', '--pathspec-from-file=-', '--pathspec-file-nul'],
    ),
  );
}

/** What git could not bring back of a checkout's files, but for what is installed or built. */
async function ownFilesOf(git: Git, submodules: string[]): Promise<string[]> {
  const ignored = new Set(await ignoredEntries(git));
  const isIgnored = (entry: string) =>
    // Some tools, such as uv, put the rule inside the folder.
    [entry, `${entry}/.gitignore`, ...foldersAbove(`${entry}/.`).map((folder) => `${folder}/`)].some((each) =>
      ignored.has(each),
    );
  const isRebuilt = (entry: string) =>
    BUILD_FOLDER.test(entry)
      ? ignored.has(`${entry}/`)
      : GENERATED.test(entry) && !entry.includes('.git/') && isIgnored(entry);
  const present = filesUnder(
    git.cwd,
    '.',
    (entry) => entry === '.git' || submodules.includes(entry) || isRebuilt(entry),
  );
  return unrecoverable(git, 'HEAD', present);
}

/** A submodule's repository goes with the worktree, so it must hold no commit that exists nowhere else. */
async function assertPublished(submodule: Git, twin: Git): Promise<void> {
  const commits = (await submodule.run('rev-list', '--all', '--not', '--remotes', '--tags'))
    .split('\n')
    .filter(Boolean);
  for (const commit of commits)
    if (!fs.existsSync(twin.cwd) || !(await twin.resolve(`${commit}^{commit}`)))
      throw new Refusal(
        'git',
        `The worktree is kept, since its submodule ${submodule.cwd} has a commit that was never pushed: ${commit.slice(0, 12)}. Push it from there, or nobody else can check it out.`,
      );
}

/** Removes a clean worktree. What was installed or built there goes, as do ignored files that `main` has too. */
export async function removeWorktree(main: Git, root: string): Promise<string[]> {
  const [git, mainRoot] = [new Git(root), await rootOf(main)];
  const submodules = await submoduleFolders(git);
  const differing = await ownFilesOf(git, submodules);
  for (const folder of submodules) {
    const submodule = git.in(path.join(root, folder));
    await assertPublished(submodule, git.in(path.join(mainRoot, folder)));
    const inner = submodules.flatMap((each) => (each.startsWith(`${folder}/`) ? each.slice(folder.length + 1) : []));
    differing.push(...(await ownFilesOf(submodule, inner)).map((file) => `${folder}/${file}`));
  }
  // A nested repository is kept whole, or it could not be opened.
  const nested = differing.flatMap((file) => /^(.+?\/)\.git(\/|$)/.exec(file)?.[1] ?? []);
  const repositories = [...new Set(nested)];
  const files = differing.filter(
    (file) =>
      repositories.some((each) => file.startsWith(each)) ||
      !haveSameBytes(path.join(root, file), path.join(mainRoot, file)),
  );
  const folder = await newSavedFolder(main, path.basename(root));
  saveFiles(root, files, folder);
  for (const each of repositories.filter((each) => lstatOf(path.join(folder, each, '.git'))?.isDirectory()))
    fs.mkdirSync(path.join(folder, each, '.git', 'refs'), { recursive: true });
  // Git removes no worktree with a submodule unless it is forced to.
  const { ok, failure } = await main.attempt('worktree', 'remove', ...(submodules.length > 0 ? ['--force'] : []), root);
  const warnings = savedWarning(ok ? files : dropUnneeded(root, files, folder), folder);
  if (!ok) throw new Refusal('git', [`The worktree ${root} is kept: ${failure}`, ...warnings].join(' '));
  return warnings;
}
