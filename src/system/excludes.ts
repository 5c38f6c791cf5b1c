import fs from 'node:fs';
import path from 'node:path';
import type { Git } from './git';

/** Has git ignore these in every worktree of this clone, with no tracked file changed. */
export async function excludeLocally(git: Git, patterns: string[]): Promise<void> {
  const file = path.resolve(git.cwd, await git.run('rev-parse', '--git-common-dir'), 'info', 'exclude');
  const rules = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  const missing = patterns.filter((pattern) => !rules.split(/\r?\n/).includes(pattern));
  if (missing.length === 0) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.appendFileSync(file, `${rules === '' || rules.endsWith('\n') ? '' : '\n'}${missing.join('\n')}\n`);
}

/** The pattern for exactly this path from the repository's root. */
export const patternFor = (file: string): string => `/${file.replace(/[\\*?[ ]/g, '\\$&')}`;
