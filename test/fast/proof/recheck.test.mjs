import { describe, expect, test } from 'vitest';
import { reconcile } from '../../../src/core/lifecycle/reconcile';
import { submit } from '../../../src/core/lifecycle/submit';
import { project, projectAt } from '../../support/scratch-project.mjs';

const COUNTED = 'echo ran >> ../runs; grep -q one src/app.js';
const marksOf = (scratch, id = '001') =>
  scratch.ct2('show', id, '--json').json.marks.flatMap(({ label, offer }) => (offer === 'doubts' ? [] : label));

test('each distinct command runs once, and a regression marks its tickets and nothing else', async () => {
  const scratch = await project({ git: 'none' });
  await scratch.add('done', {
    id: '001',
    checks: [
      [1, COUNTED],
      [2, 'true'],
    ],
  });
  await scratch.add('done', { id: '002', checks: [[2, COUNTED]] });
  scratch.remove('../runs');
  scratch.write('src/app.js', 'two\n');
  const before = [scratch.contents('.ct2/done'), scratch.read('.ct2/evidence/claims.jsonl')];

  const { code, json, stderr } = scratch.ct2('recheck', '--json');
  expect([code, json.commands, scratch.read('../runs')]).toEqual([1, 2, 'ran\n']);
  expect(stderr).toContain('[2/2] true');
  expect([scratch.contents('.ct2/done'), scratch.read('.ct2/evidence/claims.jsonl')]).toEqual(before);
  expect(marksOf(scratch)).toEqual(['AC1 regressed', 'Checked']);
  expect(marksOf(scratch, '002')).toEqual(['AC2 regressed', 'Checked']);

  scratch.write('src/app.js', 'one again\n');
  expect(scratch.ct2('recheck', '001').code).toBe(0);
  expect([marksOf(scratch), marksOf(scratch, '002')]).toEqual([['Checked'], ['AC2 regressed', 'Checked']]);
});

test('the follow-up can be sealed as it is, carries the failing check, and is drafted once', async () => {
  const check = 'grep -q one src/app.js || { echo "## TODO"; exit 1; }';
  const scratch = await projectAt('done', { checks: [[2, check]] });
  expect(scratch.ct2('follow-up', '001').stderr).toContain('No regression');
  scratch.write('src/app.js', 'two\n');
  scratch.ct2('recheck');

  expect([1, 2].map(() => scratch.ct2('follow-up', '001', '--json').json.id)).toEqual(['002', '002']);
  expect(scratch.ct2('seal', '002').code).toBe(0);
  expect(scratch.ct2('show', '002', '--json').json.proof).toMatchObject([
    { text: 'The third failure is shown to the user.', commands: [check] },
  ]);
});

test('a ticket that is not done is a usage error, not a regression', async () => {
  const { code, stderr } = (await projectAt('backlog')).ct2('recheck', '001');
  expect([code, stderr]).toEqual([2, expect.stringContaining('is in backlog')]);
});

describe('a ticket with a branch', () => {
  const BRANCH = 'feat/retry-uploads';
  async function doneOnBranch() {
    const scratch = await projectAt('ready', { git: 'branch-per-ticket', checks: [[1, 'test -f src/retry.js']] });
    scratch.commit({ 'src/retry.js': 'first\n' });
    scratch.commit({ 'src/retry.js': 'first\nsecond\n', 'src/app.js': 'uno\n' });
    await submit(scratch.ledger, '001');
    scratch.reviews('approved', 'approved');
    await reconcile(scratch.ledger, '001', 0);
    scratch.git('switch', 'main');
    scratch.commit({ 'other.js': 'main moves on\n' });
    return scratch;
  }

  test('is passed over until it has landed', async () => {
    const { code, json } = (await doneOnBranch()).ct2('recheck', '--json');
    expect([code, json.tickets, json.skipped]).toEqual([
      0,
      [],
      [{ id: '001', reason: expect.stringContaining('not landed') }],
    ]);
  });

  test.for([
    ['merge', [['merge', '--no-edit', BRANCH]]],
    [
      'squash',
      [
        ['merge', '--squash', BRANCH],
        ['commit', '-m', 'Squashed'],
      ],
    ],
    ['rebase', [['cherry-pick', `main..${BRANCH}`]]],
  ])('has landed after a %s, also once its files have changed again', async ([, steps]) => {
    const scratch = await doneOnBranch();
    for (const step of steps) scratch.git(...step);
    scratch.git('branch', '-D', BRANCH);
    scratch.remove('src/retry.js');
    scratch.commit();
    expect(scratch.ct2('recheck', '--json').json).toMatchObject({ ok: false, skipped: [], tickets: [{ id: '001' }] });
  });

  test('is not blamed on a checkout from before it landed', async () => {
    const scratch = await doneOnBranch();
    scratch.git('branch', 'older');
    scratch.git('merge', '--no-edit', BRANCH);
    scratch.git('switch', 'older');
    expect(scratch.ct2('recheck', '--json').json).toMatchObject({
      ok: true,
      skipped: [{ reason: expect.stringContaining('checked-out') }],
    });
  });
});
