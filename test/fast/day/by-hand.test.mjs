import { expect, test } from 'vitest';
import { withdrawFromReview } from '../../../src/core/lifecycle/withdraw';
import { openForWriting } from '../../../src/ledger/store/lock';
import { branchOf, ok, refused } from '../../support/day.mjs';
import { projectAt } from '../../support/scratch-project.mjs';

const CHECK = 'grep -q two src/app.js';
const sealed = (options) =>
  projectAt('backlog', {
    git: 'branch-per-ticket',
    checks: [
      [1, CHECK],
      [2, 'test -s src/app.js'],
    ],
    ...options,
  });
const shown = (p, id = '001') => ok(p, 'show', id, '--json').json;

async function submitted() {
  const p = await sealed();
  ok(p, 'start');
  p.commit({ 'src/app.js': 'two\n', 'src/more.js': 'more\n' });
  ok(p, 'submit');
  return p;
}

test('start, a commit, submit, review and land take a ticket to main, with no plan written', async () => {
  const p = await submitted();
  expect(ok(p, 'review', '001').stdout).toMatch(/\+two[^]*fails without the change[^]*No verdict was given/);
  expect(ok(p, 'review', '001', '--as', 'both', '--approve').stdout).toContain('001 is done, and proven.');
  ok(p, 'land', '001');
  expect([branchOf(p), p.read('src/app.js'), p.list('.ct2/plans').filter((name) => name.endsWith('.md'))]).toEqual([
    'main',
    'two\n',
    [],
  ]);
  expect(shown(p).marks.map(({ label }) => label)).toEqual(['Proven', 'One reviewer', 'Landed']);
  expect(p.ticket()).toContain('plan-exempt: built by hand');
  ok(p, 'verify');
});

test('submit runs each check once, commits only what passes, and asks about a criterion with no check', async () => {
  const p = await sealed({ checks: [[1, `test -d .git && echo run >> ../runs; ${CHECK}`]] });
  ok(p, 'start', '001');
  p.write('src/app.js', 'wrong\n');
  refused(p, 'AC1 fails', 'submit', '--yes');
  p.write('src/app.js', 'two\n');
  expect(p.ct2('submit', '--commit').stderr).toContain('Once it is, add --met 2.');
  expect(p.ct2('submit', '--met=2').stderr).toContain('Add --commit');
  p.remove('../runs');
  ok(p, 'submit', '--message', 'Say two');
  expect([p.stateOf(), p.git('log', '-1', '--format=%s'), p.read('../runs')]).toEqual([
    'in-review',
    'Say two',
    'run\n',
  ]);
});

test('a rejection sends it back at once, unchanged code is refused, and the next review shows what is new', async () => {
  const p = await submitted();
  ok(p, 'review', '001', '--as=correctness', '--reject', '--reason', 'Say it twice.');
  expect([p.stateOf(), shown(p).marks[0].label]).toEqual(['rejected', 'Say it twice.']);
  ok(p, 'start', '001');
  refused(p, 'Nothing has changed', 'submit');
  p.commit({ 'src/app.js': 'two two\n' });
  ok(p, 'submit', '--resolved', 'It does now.');
  expect(p.read('.ct2/plans/001-r1.md')).toContain('- Say it twice.: It does now.');
  const files = (...flags) => ok(p, 'review', '001', '--json', ...flags).json.files.map(({ path }) => path);
  expect([files(), files('--whole')]).toEqual([['src/app.js'], ['src/app.js', 'src/more.js']]);
});

test.each([
  [[], 0],
  [['--as=quality'], 1],
])('a commit after submitting is said at once, and submitted again (reviews given: %j)', async (given, round) => {
  const p = await submitted();
  refused(p, 'in review already', 'submit', '001');
  if (given.length > 0) ok(p, 'review', '001', '--approve', ...given);
  p.commit({ 'src/app.js': 'two three\n' });
  expect(ok(p, 'status').stdout).toContain('New commits since it was submitted');
  refused(p, 'has new commits', 'review', '001', '--approve');
  ok(p, 'submit', '001');
  ok(p, 'review', '001', '--approve');
  expect(shown(p)).toMatchObject({ state: 'done', round, assurance: { level: 'proven' } });
  ok(p, 'verify');
});

test('a refused second submit leaves the ticket in review, with its approval', async () => {
  const p = await submitted();
  ok(p, 'review', '001', '--approve', '--as=quality');
  p.write('stray.txt', 'stray\n');
  expect(p.ct2('submit', '001').stderr).toContain('Commit your work first');
  p.remove('stray.txt');
  p.write('src/app.js', 'wrong\n');
  expect(p.ct2('submit', '001', '--yes').stderr).toContain('AC1 fails');
  expect(shown(p)).toMatchObject({ state: 'in-review', round: 0 });
  p.write('src/app.js', 'two\n');
  ok(p, 'review', '001', '--approve', '--as=correctness');
  expect(shown(p)).toMatchObject({ state: 'done', round: 0, assurance: { level: 'proven' } });
  ok(p, 'verify');
});

test('a ticket that was taken out of review is not told that changes were requested', async () => {
  const p = await submitted();
  ok(p, 'review', '001', '--approve', '--as=quality');
  await withdrawFromReview(openForWriting(p.ledger), '001');
  ok(p, 'submit', '001');
});

test('under direct-to-main, a later commit to a submitted file is warned of', async () => {
  const p = await sealed({ git: 'direct-to-main' });
  ok(p, 'start');
  p.commit({ 'src/app.js': 'two\n' });
  ok(p, 'submit');
  p.commit({ 'other.txt': 'other\n' });
  expect(ok(p, 'status').stdout).not.toContain('New commits');
  p.commit({ 'src/app.js': 'two three\n' });
  expect(ok(p, 'status').stdout).toContain('New commits since it was submitted');
  expect(ok(p, 'review', '001', '--approve').stderr).toContain('has new commits');
});

test('a rejection needs a reason', async () => {
  const p = await submitted();
  expect(p.ct2('review', '001', '--reject').stderr).toContain('Say what has to change');
  expect(p.stateOf()).toBe('in-review');
});

test('an agent can neither review by hand nor do without a plan', async () => {
  const asAgent = (p) => p.withEnv({ CT2_ROLE: 'forge' });
  refused(asAgent(await submitted()), 'Only a person', 'review', '001', '--approve');
  const p = await sealed();
  ok(p, 'start');
  p.commit({ 'src/app.js': 'two\n' });
  expect(asAgent(p).ct2('submit').stderr).toContain('has no plan');
});

test('a quick fix leaves the ticket in progress with its branch and its work', async () => {
  const p = await sealed();
  ok(p, 'start');
  p.write('src/app.js', 'half\n');
  refused(p, 'may be the work of 001', 'quick', 'Fix it all', '--check=true');
  p.write('README', 'Fixed\n');
  ok(p, 'quick', 'Write the readme', '--check=test -s README');
  expect([p.stateOf('001'), p.stateOf('002'), branchOf(p), p.git('status', '--short')]).toEqual([
    'in-progress',
    'in-review',
    'feat/retry-uploads',
    'M src/app.js',
  ]);
  expect(p.git('diff', '--name-only', 'main', shown(p, '002').branch)).toBe('README');
});

test('a ticket with no check is done without an alarm', async () => {
  const p = await projectAt('in-progress');
  ok(p, 'submit', '--yes');
  expect(ok(p, 'review', '001', '--approve').stderr).toBe('');
  expect(ok(p, 'needs-you', '--json').json.needs).toEqual([]);
});

test('reconcile works out the round, and revise the state', async () => {
  const p = await projectAt('in-review');
  p.reviews('approved', 'rejected');
  ok(p, 'reconcile', '001');
  ok(p, 'revise', '001');
  expect(p.stateOf()).toBe('draft');
});

test('the help opens with the everyday commands', async () => {
  const [, first, ...rest] = ok(await projectAt('draft'), '--help').stdout.split(/^(?:Everyday commands|Planning):$/m);
  expect([first.match(/^ {2}\S/gm).length, rest.length]).toEqual([13, 1]);
});
