import { expect, test } from 'vitest';
import { submit } from '../../../src/core/lifecycle/submit';
import { CONFIG, project, projectAt } from '../../support/scratch-project.mjs';

const checks = [[1, 'test ! -e ../broken']];
const onBranch = () => projectAt('ready', { git: 'branch-per-ticket', checks });
const submissionOf = (p) => JSON.parse(p.read('.ct2/evidence/submissions/001-r0.json'));

// prettier-ignore
test.each([
  ['a failing check', (p) => p.write('../broken', ''), 'AC1 fails'],
  ['a failing check, though the setting was removed after sealing', (p) => [p.write('../broken', ''), p.edit(CONFIG, 'proof: required', '')], 'AC1 fails'],
  ['a missing baseline', (p) => p.remove('.ct2/reviews/001-sealed.md'), '001-sealed.md is missing'],
  ['an uncommitted edit', (p) => p.write('src/app.js', 'two\n'), 'src/app.js'],
  ['an untracked file', (p) => p.write('notes.txt', ''), 'notes.txt'],
  ['another branch', (p) => p.git('switch', 'main'), 'feat/retry-uploads'],
])('review-enter exits 4 and pins nothing for %s', async (_, damage, reason) => {
  const p = await onBranch();
  damage(p);
  const ticket = p.ticket();
  expect(p.ct2('review-enter', '001')).toMatchObject({ code: 4, stderr: expect.stringContaining(reason) });
  expect([p.stateOf(), p.ticket(), p.git('for-each-ref', 'refs/ct2')]).toEqual(['in-progress', ticket, '']);
});

test('submitting a branch pins its commit, with the fork point as base', async () => {
  const p = await onBranch();
  const [base, commit] = [p.git('rev-parse', 'main'), p.commit({ 'src/app.js': 'two\n' })];
  await submit(p.ledger, '001');
  expect(submissionOf(p)).toMatchObject({ base, commit, fingerprint: p.git('rev-parse', 'HEAD^{tree}') });
  expect(p.git('for-each-ref', '--format=%(objectname)', 'refs/ct2')).toBe(commit);
});

test('without branches, uncommitted work is pinned and stays uncommitted', async () => {
  const p = await projectAt('ready', { git: 'direct-to-main', checks });
  const [base, head] = [p.git('rev-parse', 'HEAD'), p.commit({ 'src/app.js': 'two\n' })];
  p.write('src/new.js', 'new\n');
  await submit(p.ledger, '001');
  p.git('gc', '--prune=now');
  expect(submissionOf(p).base).toBe(base);
  expect(p.git('diff', '--name-only', base, submissionOf(p).commit)).toBe('src/app.js\nsrc/new.js');
  expect([p.git('rev-parse', 'HEAD'), p.git('status', '--porcelain')]).toEqual([head, '?? src/new.js']);
});

const LINES = Array.from({ length: 20 }, (_, index) => `step ${index}\n`).join('');
const guardedAt = (step) => LINES.replace(`step ${step}\n`, 'guard()\n$&');

function rebase(p) {
  p.git('switch', 'main');
  p.commit({ 'src/app.js': `header\n${LINES}`, 'other.js': '' });
  p.git('rebase', 'main', 'feat/retry-uploads');
}

const naming = (field) => (p) => p.reviews('approved', 'approved', { fields: [field(submissionOf(p))] });

// prettier-ignore
test.each([
  ['nothing changed', 0, () => undefined],
  ['the branch was only rebased', 0, rebase],
  ['its commit was only reworded', 0, (p) => p.git('commit', '--amend', '-m', 'Better words')],
  ['the reviews name the submitted snapshot', 0, naming(({ commit }) => `snapshot: ${commit}`)],
  ['the branch has a new commit', 3, (p) => p.commit({ 'src/more.js': 'more\n' })],
  ['the branch was rebased and changed', 3, (p) => [rebase(p), p.commit({ 'src/more.js': 'more\n' })]],
  ['only blank space changed on the branch', 3, (p) => [p.edit('src/app.js', 'guard', '  guard'), p.commit()]],
  ['the added line was moved elsewhere in its file', 3, (p) => p.commit({ 'src/app.js': guardedAt(18) })],
  ['the reviews name another patch', 3, naming(() => `patch: ${'a'.repeat(64)}`)],
  ['the reviews name another snapshot', 3, naming(({ base }) => `snapshot: ${base}`)],
  ['a later run on the submitted code failed', 3, (p) => [p.write('../broken', ''), p.ct2('ac-verify', '001')]],
  ['a criterion was unticked', 3, (p) => p.editTicket('[x]', '[ ]')],
])('when %s, reconcile exits %i', async (_, exit, change) => {
  const p = await project({ git: 'branch-per-ticket' });
  p.commit({ 'src/app.js': LINES });
  await p.add('ready', { checks });
  p.commit({ 'src/app.js': guardedAt(10) });
  await submit(p.ledger, '001');
  p.reviews('approved', 'approved');
  change(p);
  expect([p.ct2('reconcile', '001', '0').code, p.stateOf()]).toEqual([exit, exit === 0 ? 'done' : 'in-review']);
});

test('helm hears once a round that a ticket is held', async () => {
  const p = await projectAt('in-review', { checks });
  p.reviews('approved', 'approved');
  p.remove('.ct2/plans/001-r0.md');
  expect([p.ct2('reconcile', '001', '0').code, p.ct2('reconcile', '--discover').code]).toEqual([3, 3]);
  expect(p.messages('ct2-helm')).toEqual([
    expect.stringMatching(/type: done-gate[^]*plan_evidence[^]*stays in review/),
  ]);
});

test('where proof is not required a failing check only warns, and the ticket is marked', async () => {
  const p = await project();
  p.edit(CONFIG, 'proof: required', '');
  await p.add('ready', { checks: [[1, 'false']] });
  expect(p.ct2('review-enter', '001')).toMatchObject({ code: 0, stderr: expect.stringContaining('warning: AC1') });
  p.reviews('approved', 'approved');
  expect(p.ct2('reconcile', '001', '0').code).toBe(0);
  expect(p.messages('ct2-helm')).toEqual([expect.stringContaining('moved to done')]);
  expect(p.ct2('status').stdout).toMatch(/001-ticket.md.*Unverified/);
});

test('a ticket with no bound check is done as reviewed, not proven', async () => {
  const p = await projectAt('done');
  expect(p.ct2('status').stdout).toMatch(/001-ticket.md.*Reviewed, not proven/);
});
