import { expect, test } from 'vitest';
import { builds } from '../../support/agent-script.mjs';
import { ok, repository } from '../../support/day.mjs';
import { DONE, filesOn, withTicket, WORK, writeScript } from './support.mjs';

test('the ignored files that .worktreeinclude lists reach every checkout, and no commit', async () => {
  const p = await repository();
  p.commit({ '.worktreeinclude': '\uFEFF# secrets\r\n.env\r\nconfig/*.key\r\nnotes.txt\r\n' });
  // The rule that hides them is not committed yet.
  p.write('.gitignore', '.env\n*.key\n*.pem\n');
  for (const file of ['.env', 'config/a b.key', 'other.pem', 'notes.txt']) p.write(file, 'secret\n');
  await withTicket(
    p,
    `test -f .env && test -f 'config/a b.key' && test ! -e other.pem && test ! -e notes.txt && ${DONE}`,
  );
  ok(p, 'run', '--land');
  expect(filesOn(p)).toEqual(['.gitignore', '.worktreeinclude', 'src/app.js', 'src/retry.js']);
});

test('hooks in an ignored folder run in the worktree', async () => {
  const p = await repository();
  p.write('.husky/_/.gitignore', '*');
  writeScript(p, '.husky/_/pre-commit', `pwd >> '${p.path('../hooked')}'`);
  p.git('config', 'core.hooksPath', '.husky/_');
  await withTicket(p);
  ok(p, 'run', '--land');
  expect(p.read('../hooked')).toMatch(/worktrees\/001/);
  expect(p.read('.git/info/exclude')).not.toContain('husky');
});

test("a filter that keeps its key in the worktree's git folder works, as git-crypt's does", async () => {
  const p = await repository();
  writeScript(p, '../cipher', 'test -f "$(git rev-parse --git-dir)/git-crypt/keys/default" && tr a-z n-za-m');
  p.write('.git/git-crypt/keys/default', 'key');
  for (const key of ['clean', 'smudge']) p.git('config', `filter.git-crypt.${key}`, p.path('../cipher'));
  p.git('config', 'filter.git-crypt.required', 'true');
  p.commit({ '.gitattributes': 'private.txt filter=git-crypt\n', 'private.txt': 'hello\n' });
  await withTicket(p, `grep -q hello private.txt && ${DONE}`);
  ok(p, 'run', '--land');
  expect([p.git('show', 'main:private.txt'), p.read('.git/git-crypt/keys/default')]).toEqual(['uryyb', 'key']);
});

async function withSubmodules() {
  const [p, lib, inner] = [await repository(), await repository(), await repository()];
  const add = (to, from, folder) => to.git('-c', 'protocol.file.allow=always', 'submodule', 'add', from.dir, folder);
  add(lib, inner, 'inner');
  lib.commit();
  add(p, lib, 'vendor/lib');
  p.git('-c', 'protocol.file.allow=always', 'submodule', 'update', '--init', '--recursive');
  p.from('vendor/lib').commit({ 'unpushed.js': '' });
  p.commit();
  return p;
}

test("submodules come from the user's own copies, at any depth, and go with the worktree", async () => {
  const p = await withSubmodules();
  await withTicket(p, `test -f vendor/lib/unpushed.js && test -f vendor/lib/inner/src/app.js && ${DONE}`);
  expect(ok(p, 'run', '--land').stderr).not.toMatch(/kept/);
  expect([p.read('src/retry.js'), p.git('worktree', 'list').split('\n').length]).toEqual(['retry\n', 1]);
});

test('a worktree is kept while its submodule holds a commit that is nowhere else', async () => {
  const p = await withSubmodules();
  await withTicket(p, DONE, { build: builds(WORK) });
  const worktree = p.from(ok(p, 'pickup', '--worktree', '--json').json.worktree);
  worktree.from('vendor/lib').commit({ 'mine.js': '' });
  worktree.commit();
  expect(p.ct2('worktree', '001', '--remove').stderr).toMatch(/submodule .* never pushed/);
  expect(worktree.exists('vendor/lib/mine.js')).toBe(true);
});
