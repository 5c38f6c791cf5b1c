import { expect, test } from 'vitest';
import { atTerminal, branchOf, dependsOn, landingOf, lines, moveMain, ok, repository } from '../../support/day.mjs';
import { LONG_AGO } from '../../support/scratch-project.mjs';

test('a whole day ends with every kept change on main, and a sound ledger', async () => {
  const p = await repository({ remote: true });
  const has = (file, text) => [[1, `grep -q ${text} ${file}`]];
  const handIn = (id, where = p) => {
    ok(p, 'plan', id);
    ok(p, 'tick', id, '1', '2');
    where.commit();
    ok(p, 'review-enter', id);
  };
  const approve = (id) => {
    p.reviews('approved', 'approved', { id });
    ok(p, 'reconcile', id, '0');
  };
  await p.add('backlog', { id: '001', title: 'Retry', checks: has('src/retry.js', 'retry') });
  await p.add('backlog', {
    id: '002',
    title: 'Backoff',
    fields: dependsOn('001'),
    checks: has('src/retry.js', 'backoff'),
  });
  await p.add('backlog', { id: '003', title: 'Metrics', checks: has('src/metrics.js', 'count') });
  await p.add('backlog', { id: '004', title: 'Blink' });

  // Work is interrupted by a typo, which must take none of it along.
  ok(p, 'pickup', '--ticket', '001', '--start');
  p.commit({ 'src/app.js': lines({ 2: 'uses retry' }) });
  p.write('src/retry.js', 'retry\n');
  ok(p, 'put-back', '001');
  p.write('README.md', 'Uploads, spelt right.\n');
  expect((await atTerminal(p, 'y', 'quick', 'Mend the spelling', '--check', 'grep -q spelt README.md')).code).toBe(0);
  expect(p.git('diff', '--name-only', 'main', 'HEAD')).toBe('README.md');
  ok(p, 'land', '005', '--push');

  // The work comes back. Its review outlasts a night, and main moves meanwhile.
  ok(p, 'pickup', '--ticket', '001');
  expect([branchOf(p), p.read('src/retry.js')]).toEqual(['feat/retry', 'retry\n']);
  handIn('001');
  p.write('.ct2/.meta/001.in-review', LONG_AGO);
  ok(p, 'review-watchdog');
  expect(p.stateOf('001')).toBe('escalated');
  ok(p, 'resume', '001');
  moveMain(p, { 'src/app.js': lines({ 18: 'a colleague was here' }) });
  ok(p, 'refresh', '001');
  approve('001');

  // Its dependant starts before it has landed.
  ok(p, 'pickup', '--ticket', '002', '--start');
  p.write('src/retry.js', `${p.read('src/retry.js')}backoff\n`);
  handIn('002');
  approve('002');

  // One ticket is built in a worktree, and one is given up halfway.
  const worktree = p.from(ok(p, 'pickup', '--ticket', '003', '--worktree', '--json').json.worktree);
  worktree.write('src/metrics.js', 'count\n');
  handIn('003', worktree);
  approve('003');
  ok(p, 'pickup', '--ticket', '004', '--start');
  p.write('src/blink.js', 'blink\n');
  ok(p, 'drop', '004', '--reason', 'Nobody wants it.');

  p.git('clean', '-xdf');
  expect(p.exists('.ct2')).toBe(false);
  ok(p, 'restore');
  expect(ok(p, 'needs-you', '--json').json.needs.map(({ ticket, remedy }) => `${remedy} ${ticket}`)).toEqual([
    'land 001',
    'land 002',
    'land 003',
  ]);
  moveMain(p, { 'CHANGES.md': 'More.\n' });
  for (const id of ['001', '002', '003']) ok(p, 'land', id, '--push');

  const onMain = (file) => `${p.from('../origin.git').git('show', `main:${file}`)}\n`;
  expect(['README.md', 'src/app.js', 'src/retry.js', 'src/metrics.js', 'CHANGES.md'].map(onMain)).toEqual([
    'Uploads, spelt right.\n',
    lines({ 2: 'uses retry', 18: 'a colleague was here' }),
    'retry\nbackoff\n',
    'count\n',
    'More.\n',
  ]);
  expect(p.git('ls-tree', '-r', '--name-only', 'origin/main')).not.toContain('blink');
  expect(['001', '002', '003', '005'].map((id) => landingOf(p, id))).toEqual(Array(4).fill('landed'));
  expect(p.git('worktree', 'list').split('\n')).toHaveLength(1);
  p.git('switch', 'main');
  expect(ok(p, 'recheck', '--json').json.tickets).toHaveLength(4);
  expect([ok(p, 'needs-you', '--json').json.needs, ok(p, 'verify').stderr]).toEqual([[], '']);
});
