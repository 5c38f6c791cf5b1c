import { expect, test } from 'vitest';
import { ok, repository } from '../../support/day.mjs';
import { Project, project } from '../../support/scratch-project.mjs';
import { DONE, filesOn, withTicket } from './support.mjs';

async function landsOn(p, branch) {
  ok(await withTicket(p), 'run', '--land');
  expect(filesOn(p, branch)).toContain('src/retry.js');
}

test('a remote need not be named origin, nor have told the clone its default branch', async () => {
  const server = await repository();
  server.git('switch', '-c', 'next');
  server.git('config', 'receive.denyCurrentBranch', 'ignore');
  const p = new Project();
  p.git('init');
  p.git('remote', 'add', 'upstream', server.dir);
  p.git('fetch');
  p.git('remote', 'set-head', 'upstream', '--delete');
  for (const branch of ['main', 'next']) p.git('switch', branch);
  ok(p, 'init');
  await landsOn(p, 'next');
  ok(p, 'land', '001', '--push');
  expect([filesOn(server, 'next').at(-1), filesOn(p, 'main').at(-1)]).toEqual(['src/retry.js', 'src/app.js']);
});

test.each(['trunk', 'production'])('with no remote, work lands on a sole branch named %s', async (name) => {
  const p = await repository();
  p.git('branch', '-m', name);
  await p.add('done', { work: { 'src/retry.js': '' } });
  ok(p, 'land', '001');
  expect(filesOn(p, name)).toContain('src/retry.js');
});

test.each([
  ['feat', 'feat-retry-uploads'],
  ['feat/retry-uploads/old', 'feat/retry-uploads-2'],
])('beside a branch named %s, the ticket takes %s', async (taken, branch) => {
  const p = await repository();
  p.git('branch', taken);
  await landsOn(p, branch);
});

test.each([
  ['no commit', () => project({ git: 'branch-per-ticket', commit: false }), /no commit yet/],
  [
    'a base that is not there',
    async () => {
      const p = await repository();
      p.set('git_default_base', 'gone');
      return p;
    },
    /no branch gone/,
  ],
])('with %s, a run that is to land starts no agent', async (_, make, cause) => {
  const p = await withTicket(await make());
  expect(p.ct2('run', '--land').stderr).toMatch(cause);
  expect([p.calls(), p.stateOf()]).toEqual([[], 'backlog']);
});

test('a repository that git distrusts is not taken for no repository', async () => {
  const p = await withTicket(await repository());
  const distrusted = p.withEnv({ GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' });
  for (const words of [['run'], ['forge', '--once'], ['pickup', '--start']])
    expect(distrusted.ct2(...words).stderr).toContain('safe.directory');
  expect([p.calls(), p.stateOf(), distrusted.ct2('status').code]).toEqual([[], 'backlog', 0]);
  expect(distrusted.ct2('doctor').stdout).toContain('safe.directory');
});

test('in a bare clone with worktrees, the ledger is found from the worktree of a ticket', async () => {
  const server = await repository();
  server.git('clone', '--bare', '.', '../store.git');
  server.from('../store.git').git('worktree', 'add', '../main', 'main');
  const p = server.from('../main');
  ok(p, 'init');
  await withTicket(p);
  ok(p.from(ok(p, 'pickup', '--worktree', '--json').json.worktree), 'show', '001');
  ok(p, 'run', '001', '--land');
  expect(p.read('src/retry.js')).toBe('retry\n');
});

test('a project that is a submodule lands its work, and leaves nothing in the repository around it', async () => {
  const [outer, inner] = [await repository(), await repository()];
  outer.git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.dir, 'libs/inner');
  outer.commit();
  const p = outer.from('libs/inner');
  ok(p, 'init');
  await p.add('backlog', { checks: [[1, DONE]] });
  const worktree = p.from(ok(p, 'pickup', '--worktree', '--json').json.worktree);
  expect(outer.git('status', '--porcelain')).toBe('');
  worktree.commit({ 'src/retry.js': 'retry\n' });
  p.write('.ct2/plans/001-r0.md', 'Lessons consulted: none\n');
  ok(worktree, 'tick', '001', '1', '2');
  ok(worktree, 'review-enter', '001');
  p.reviews('approved', 'approved');
  ok(p, 'reconcile', '001', '0');
  ok(p, 'land', '001');
  expect([p.read('src/retry.js'), p.git('status', '--porcelain')]).toEqual(['retry\n', '']);
});

test('git may speak another language', async () => {
  const p = (await repository()).withEnv({ LANG: 'C.UTF-8', LANGUAGE: 'de' });
  await p.add('in-progress', { checks: [[1, 'true']] });
  p.git('init', 'scratch');
  expect(ok(p, 'ac-verify', '001').stderr).not.toContain('prove nothing');
});
