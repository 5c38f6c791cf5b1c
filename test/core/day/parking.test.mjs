import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { branchOf, lines, ok, refused, repository } from '../../support/day.mjs';

const status = (p) => p.git('status', '--porcelain');

async function halfway(options) {
  const p = await repository(options);
  await p.add('backlog', { id: '002', title: 'Other' });
  await p.add('in-progress');
  p.write('src/app.js', lines({ 1: 'staged' }));
  p.git('add', 'src/app.js');
  p.write('src/app.js', lines({ 1: 'and then edited' }));
  p.write('src/new/ü ber.bin', Buffer.from([0, 255, 13, 10]));
  fs.chmodSync(p.path('src/new/ü ber.bin'), 0o755);
  p.write('node_modules/kept', 'ignored');
  return p;
}

const workOf = (p) => [
  branchOf(p),
  status(p),
  p.git('diff', '--cached'),
  p.contents('src'),
  fs.statSync(p.path('src/new/ü ber.bin')).mode,
];

test.each(['branch-per-ticket', 'direct-to-main', 'none'])(
  'under %s, parked work returns exactly as it was',
  async (git) => {
    const p = await halfway({ git });
    const before = workOf(p);
    ok(p, 'pickup', '--ticket', '002', '--switch');
    expect([p.stateOf('001'), status(p), p.read('node_modules/kept')]).toEqual(['backlog', '', 'ignored']);
    p.write('src/other.js', 'other\n');
    ok(p, 'put-back', '002');
    p.git('gc', '--prune=now');
    ok(p, 'pickup', '--ticket', '001');
    ok(p, 'git-start', '001');
    expect(workOf(p)).toEqual(before);
  },
);

test('a committed ledger is never parked', async () => {
  const p = await repository();
  await p.add('backlog');
  p.git('add', '--force', '.ct2');
  p.commit();
  ok(p, 'pickup', '--start');
  p.write('src/new.js', 'new\n');
  ok(p, 'put-back', '001');
  expect([p.stateOf(), p.exists('src/new.js'), ok(p, 'verify').code]).toEqual(['backlog', false, 0]);
  ok(p, 'pickup');
  expect([p.stateOf(), p.read('src/new.js')]).toEqual(['in-progress', 'new\n']);
});

test('an ignored file is neither overwritten nor brought to light', async () => {
  const p = await (await repository()).add('in-progress');
  p.write('.gitignore', 'node_modules/\n.env\nsrc/app.js\n');
  p.write('.env', 'KEY=precious\n');
  p.git('rm', '--cached', 'src/app.js');
  refused(p, /would overwrite src\/app.js/, 'put-back', '001');
  p.git('add', '--force', 'src/app.js');
  p.write('src/notes.txt', 'parked\n');
  ok(p, 'put-back', '001');
  expect([status(p), p.read('.env')]).toEqual(['', 'KEY=precious\n']);

  fs.appendFileSync(p.path('.git/info/exclude'), 'notes.txt\n');
  p.write('src/notes.txt', 'newer\n');
  expect([ok(p, 'pickup').stderr, p.read('src/notes.txt')]).toEqual([
    expect.stringContaining('stays parked'),
    'newer\n',
  ]);
});

test('what is typed on the branch of a ticket that was put back is not that ticket’s', async () => {
  const p = await halfway();
  ok(p, 'put-back', '001');
  p.write('src/mine.js', '');
  ok(p, 'pickup', '--ticket', '002', '--park');
  expect(ok(p, 'needs-you').stdout).toContain('src/mine.js');
});

test('killed at any file operation, put-back loses no work', async () => {
  const start = await halfway();
  const preload = path.join(import.meta.dirname, '../../support/fault-preload.cjs');
  let kills = 0;
  for (let at = 1; at <= 16; at += 2) {
    const p = start.copy();
    kills +=
      p.withEnv({ NODE_OPTIONS: `--require "${preload}"`, FAULT: `kill:${at}` }).ct2('put-back', '001').code ===
      'SIGKILL';
    p.ct2('put-back', '001');
    ok(p, 'pickup', '--ticket', '001');
    expect(workOf(p), `after operation ${at}`).toEqual(workOf(start));
  }
  expect(kills).toBe(8);
});

test('work that no longer fits stays parked until markers are asked for', async () => {
  const p = await halfway();
  ok(p, 'put-back', '001');
  p.commit({ 'src/app.js': lines({ 1: 'committed meanwhile' }) });
  expect([ok(p, 'pickup', '--ticket', '001').stderr, status(p)]).toEqual([expect.stringContaining('stays parked'), '']);
  refused(p, /still parked/, 'review-enter', '001');
  ok(p, 'unpark', '001', '--markers');
  expect(p.read('src/app.js')).toMatch(/^<{7}.*\ncommitted meanwhile\n={7}\nand then edited\n>{7}/);
});

test('unrelated changes are carried or parked, as the user says', async () => {
  const p = await (await repository()).add('backlog');
  p.write('src/app.js', lines({ 9: 'mine' }));
  const twin = p.copy();
  expect(ok(p, 'pickup').stderr).toContain('--carry');
  refused(p, /--carry.*--park/, 'git-start', '001');
  ok(p, 'git-start', '001', '--carry');
  expect([branchOf(p), status(p)]).toEqual(['feat/retry-uploads', 'M src/app.js']);

  ok(twin, 'pickup', '--park');
  expect([status(twin), ok(twin, 'needs-you').stdout]).toEqual(['', expect.stringContaining('ct2 unpark')]);
  ok(twin, 'unpark');
  expect([twin.read('src/app.js'), ok(twin, 'needs-you', '--json').json.needs]).toEqual([lines({ 9: 'mine' }), []]);
});

describe.each([
  ['HEAD is detached', (p) => p.git('switch', '--detach')],
  ['merge is in progress', (p) => expect(() => p.git('merge', 'rival')).toThrow()],
  ['rebase is in progress', (p) => expect(() => p.git('rebase', 'rival')).toThrow()],
])('while "%s"', (cause, getStuck) => {
  test('nothing moves, and the message says why', async () => {
    const p = await repository();
    p.git('switch', '-c', 'rival');
    p.commit({ 'src/app.js': lines({ 1: 'rival' }) });
    await p.add('done', { id: '003', title: 'Done', work: { 'src/done.js': '' } });
    await p.add('backlog', { id: '002', title: 'Other' });
    await p.add('ready', { work: { 'src/app.js': lines({ 1: 'ours' }) } });
    getStuck(p);
    p.write('src/new.js', 'new\n');
    for (const args of [
      'put-back 001',
      'git-start 001',
      'pickup --ticket 002 --switch',
      'land 003',
      'refresh 003',
      'drop 001 --reason no',
      'quick Fix --check true',
    ])
      refused(p, cause, ...args.split(' '));
  });
});

test('a deleted branch is not silently started again', async () => {
  const p = await (await repository()).add('in-progress');
  const tip = p.commit({ 'src/new.js': 'new\n' });
  ok(p, 'put-back', '001');
  p.git('switch', 'main');
  p.git('branch', '-D', 'feat/retry-uploads');
  refused(p, `git branch feat/retry-uploads ${tip.slice(0, 12)}`, 'pickup', '--start');
});

describe('a worktree', () => {
  test('takes the branch and its uncommitted work, and checks run there from anywhere', async () => {
    const p = await repository();
    p.commit({ 'package-lock.json': '{}' });
    await p.add('in-progress', { checks: [[1, 'test -e src/new.js']] });
    p.write('src/new.js', 'new\n');
    const { json } = ok(p, 'worktree', '001', '--json');
    const worktree = p.from(json.path);
    expect([json.suggested_setup, branchOf(p), status(p), status(worktree)]).toEqual([
      'npm ci',
      'main',
      '',
      '?? src/new.js',
    ]);

    ok(p, 'ac-verify', '001');
    const proof = (from) => ok(from, 'show', '001', '--json').json.proof[0].state;
    p.write('src/app.js', 'Other work, in the main checkout.');
    expect([proof(p), proof(worktree.from('src'))]).toEqual(['proven', 'proven']);
    worktree.write('src/new.js', 'newer\n');
    expect(proof(p)).toBe('stale');
    refused(p, /uncommitted work: src\/new.js/, 'worktree', '001', '--remove');
  });

  test('runs the set-up that is configured, and names one that fails', async () => {
    const p = await (await repository()).add('backlog');
    fs.appendFileSync(p.path('.ct2/config/harness.yaml'), 'worktree_setup: mkdir node_modules\n');
    expect(p.from(ok(p, 'pickup', '--worktree', '--json').json.worktree).exists('node_modules')).toBe(true);
    refused(p, /"exit 3".*worktree_setup/, 'worktree', '001', '--setup', 'exit 3');
  });

  test('that was removed by hand is named, and can be made again', async () => {
    const p = await (await repository()).add('ready', { checks: [[1, 'true']], work: { 'src/new.js': 'new\n' } });
    const { path: folder } = ok(p, 'worktree', '001', '--json').json;
    p.remove(folder);
    for (const command of ['ac-verify', 'review-enter', 'git-start'])
      refused(p, /has been removed.*ct2 worktree 001/, command, '001');
    ok(p, 'worktree', '001');
    expect([p.from(folder).read('src/new.js'), ok(p, 'review-enter', '001').code]).toEqual(['new\n', 0]);
  });
});
