import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { foldersAbove, lstatOf } from './files';
import type { Git } from './git';
import type { EntryChange } from './tree-entries';

/** Inside `withPassingExcludes`, what takes each new rule out again. */
let undos: (() => void)[] | undefined;

export const areExcludesPassing = (): boolean => undos !== undefined;

/** Whatever this process excludes meanwhile lasts only as long as `use`. What others write to the file stays. */
export async function withPassingExcludes<T>(use: () => Promise<T>): Promise<T> {
  const own: (() => void)[] = (undos = []);
  try {
    return await use();
  } finally {
    undos = undefined;
    own.reverse().forEach((undo) => undo());
  }
}

const rulesIn = (file: string): string | undefined => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined);

/** Has git ignore these in every worktree of this clone, with no tracked file changed. */
export async function excludeLocally(git: Git, patterns: string[]): Promise<void> {
  const file = path.resolve(git.cwd, await git.run('rev-parse', '--git-common-dir'), 'info', 'exclude');
  const before = rulesIn(file);
  const added = appendRules(file, patterns);
  if (!undos || added.length === 0) return;
  const after = rulesIn(file);
  undos.push(() => {
    const now = rulesIn(file);
    const rest =
      now === after
        ? before
        : now
            ?.split('\n')
            .filter((rule) => !added.includes(rule))
            .join('\n');
    if (rest === undefined) fs.rmSync(file, { force: true });
    else fs.writeFileSync(file, rest);
  });
}

/** Adds those that it lacks to a file of the form of `.gitignore`, and returns them. */
export function appendRules(file: string, patterns: string[]): string[] {
  const rules = rulesIn(file) ?? '';
  const missing = patterns.filter((pattern) => !rules.split(/\r?\n/).includes(pattern));
  if (missing.length === 0) return [];
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.appendFileSync(file, `${rules === '' || rules.endsWith('\n') ? '' : '\n'}${missing.join('\n')}\n`);
  return missing;
}

/** The pattern for this path from the repository's root. */
export const patternFor = (file: string): string => `/${file.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}`;

/** What the rules name, relative to the root. A folder ends in `/`, and stands for all that it holds. */
export async function ignoredEntries(git: Git): Promise<string[]> {
  const entries = await git.paths('status', '--porcelain', '-z', '--no-renames', '-uall', '--ignored=matching');
  return entries.flatMap((entry) => (entry.startsWith('!! ') ? entry.slice(3) : []));
}

export async function ignoredAmong(git: Git, entries: string[], ...options: string[]): Promise<Set<string>> {
  if (entries.length === 0) return new Set();
  const asAsked = (entry: string) => `./${entry.replace(/\/$/, '')}`;
  const { stdout } = await git.feed(entries.map(asAsked), 'check-ignore', ...options, '-z', '--stdin');
  const ignored = new Set(stdout.split('\0'));
  return new Set(entries.filter((entry) => ignored.has(asAsked(entry))));
}

/**
 * Sees that what is ignored now stays so once these changes are in the working files, or the next commit would take in
 * what a rule hid. It acts beforehand, so that a kill leaves nothing in view. `git` runs at the root.
 * Returns what `.git/info/exclude` took over, and what a `!` rule would bring to light all the same.
 */
export async function keepIgnoring(
  git: Git,
  changes: EntryChange[],
): Promise<{ excluded: string[]; exposed: string[] }> {
  const rules = new Map(
    changes.filter((each) => path.posix.basename(each.path) === '.gitignore').map((each) => [each.path, each.to]),
  );
  const ignored = rules.size > 0 ? await ignoredEntries(git) : [];
  if (ignored.length === 0) return { excluded: [], exposed: [] };

  // Git is asked in a folder that holds nothing but the rules as they will be.
  const model = fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-rules-'));
  try {
    for (const folder of new Set(['.', ...ignored.flatMap(foldersAbove)])) {
      const file = path.posix.join(folder, '.gitignore');
      const coming = rules.get(file);
      fs.mkdirSync(path.join(model, folder), { recursive: true });
      if (coming) fs.writeFileSync(path.join(model, file), await git.run('cat-file', 'blob', coming.id));
      else if (!rules.has(file) && lstatOf(path.join(git.cwd, file))?.isFile())
        fs.copyFileSync(path.join(git.cwd, file), path.join(model, file));
    }
    for (const folder of ignored.filter((each) => each.endsWith('/')))
      fs.mkdirSync(path.join(model, folder), { recursive: true });
    const inModel = git
      .in(model)
      .withEnv({ GIT_DIR: await git.run('rev-parse', '--absolute-git-dir'), GIT_WORK_TREE: model });
    const inView = async (entries: string[]) => {
      const hidden = await ignoredAmong(inModel, entries, '--no-index');
      return entries.filter((entry) => !hidden.has(entry));
    };
    const excluded = await inView(ignored);
    await excludeLocally(git, excluded.map(patternFor));
    return { excluded, exposed: excluded.length > 0 ? await inView(excluded) : [] };
  } finally {
    fs.rmSync(model, { recursive: true, force: true });
  }
}
