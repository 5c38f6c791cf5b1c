import { expect, test } from 'vitest';
import { builds, scriptAgents } from '../../support/agent-script.mjs';
import { ok, repository } from '../../support/day.mjs';
import { configure, DONE, withTicket, WORK, writeScript } from './support.mjs';

async function withIgnoredFiles() {
  const p = await repository();
  p.commit({ '.gitignore': '.env\n.tools\ndata/\ndist/\nnode_modules/\nreport.txt\n' });
  writeScript(p, '.tools/check', 'true');
  for (const file of ['data/rows.csv', 'dist/app.js', 'node_modules/left-pad/index.js', 'report.txt'])
    p.write(file, '');
  p.write('.env', 'SHOP_URL=here\n');
  return p;
}

test.each([
  [`${DONE} && .tools/check`, /needs \.tools\/check.*\.worktreeinclude/],
  ['. ./.env', /needs \.env.*\.worktreeinclude/],
  [`node -e "require('fs').readFileSync('data/rows.csv')"`, /needs data\/rows\.csv.*\.worktreeinclude/],
  ['echo "SHOP_URL is not set"; exit 1', /needs \.env/],
  ['node dist/app.js', /needs dist\/app\.js.*Set worktree_setup/],
  [`node -e "require('left-pad')"`, /left-pad is not installed.*Set worktree_setup/],
  ['echo Failed to resolve entry for package shop; exit 1', /needs dist.*Set worktree_setup/],
  ['no-such-runner test', /no-such-runner is not installed.*Set worktree_setup/],
])('%s stops the run before any agent call, and names the fix', async (check, advice) => {
  const p = await withTicket(await withIgnoredFiles(), check);
  const { code, stdout } = p.ct2('run');
  expect([code, p.calls(), p.stateOf()]).toEqual([5, [], 'backlog']);
  expect(stdout).toMatch(advice);
  const { checkout } = p.ct2('doctor', '--checkout', '--json').json;
  expect(checkout[0]).toMatchObject({ usable: false, fix: expect.stringMatching(advice) });
});

test.each([
  'node src/retry.js',
  'sh src/retry.js',
  `node -e "require('./src/retry')"`,
  'test -f src/retry.js && echo > report.txt && cat report.txt',
])('%s only lacks what the ticket adds, which is no fault', async (check) =>
  ok(await withTicket(await withIgnoredFiles(), check, { build: builds({ 'src/retry.js': '\n' }) }), 'run'),
);

test.each([
  ['the title of a test speaks of a variable', `echo "✔ throws when SHOP_URL is missing"; ${DONE}`],
  ['an old copy of what the check writes is ignored', 'sh src/retry.js; cat data/rows.csv'],
])('it is no fault that %s', async (_, check) => {
  const build = builds({ 'src/retry.js': 'mkdir -p data; echo retry > data/rows.csv\n' });
  ok(await withTicket(await withIgnoredFiles(), check, { build }), 'run');
});

test("a command that the builder's own script lacks goes back to the builder", async () => {
  const build = [builds({ 'src/retry.js': 'print_greeting\n' }), builds({ 'src/retry.js': 'true\n' })];
  ok(await withTicket(await repository(), 'sh src/retry.js', { build }), 'run');
});

test('a ticket that is to mend the build can start, although set-up fails', async () => {
  const p = await repository();
  configure(p, 'worktree_setup: node --check src/app.js');
  ok(await withTicket(p, DONE, { build: builds({ ...WORK, 'src/app.js': '\n' }) }), 'run', '--land');
});

test('other tickets go on, and once the fault is mended the same command finishes', async () => {
  const p = await withTicket(await withIgnoredFiles(), `. ./.env && ${DONE}`);
  await p.add('backlog', { id: '002', checks: [[1, DONE]] });
  p.ct2('run');
  expect([p.stateOf('001'), p.stateOf('002')]).toEqual(['backlog', 'done']);
  expect(ok(p, 'needs-you').stdout).toContain('cannot run in a fresh checkout');
  p.write('.worktreeinclude', '.env\n');
  ok(p, 'run');
  expect([p.stateOf('001'), ok(p, 'needs-you').stdout]).toEqual([
    'done',
    expect.not.stringContaining('fresh checkout'),
  ]);
});

test('a fault that shows only once the work is there costs one build call', async () => {
  const p = await withTicket(await withIgnoredFiles(), `${DONE} && cat data/rows.csv`);
  expect(p.ct2('run').stdout).toContain('data/rows.csv');
  expect(p.steps()).toEqual(['plan', 'build']);
});

test('a fault in review rejects nothing and spends no round', async () => {
  const p = await withIgnoredFiles();
  await p.add('in-review', { checks: [[1, 'cat data/rows.csv']], work: WORK });
  const calls = scriptAgents(p.dir, {});
  expect(p.ct2('run').stdout).toContain('.worktreeinclude');
  expect([calls(), p.stateOf(), p.list('.ct2/reviews').filter((name) => name.includes('-r0'))]).toEqual([
    [],
    'in-review',
    [],
  ]);
});

test('the checks of two reviewers take turns', async () => {
  const p = await repository();
  const port = p.path('../port');
  await withTicket(p, `mkdir ${port} && sleep 0.5 && rmdir ${port} && ${DONE}`);
  ok(p, 'run');
  expect(p.ticket()).toContain('review-round: 0');
});

test('a set-up that fails stops Auto before it plans', async () => {
  const p = await repository();
  configure(p, 'worktree_setup: exit 7');
  const calls = scriptAgents(p.dir, {});
  expect(p.ct2('auto', 'full', 'Retry uploads').stdout).toMatch(/"exit 7".*worktree_setup/);
  expect(calls()).toEqual([]);
});
