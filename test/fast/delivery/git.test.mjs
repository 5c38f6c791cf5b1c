import { expect, test } from 'vitest';
import { sendBack } from '../../../src/app/send-back';
import { pushBranch } from '../../../src/core/git/branches/push';
import { startBranch } from '../../../src/core/git/checkouts/start-branch';
import { pickup } from '../../../src/core/lifecycle/pickup';
import { submit } from '../../../src/core/lifecycle/submit';
import { Project, projectAt } from '../../support/scratch-project.mjs';
import { draftText, swap } from '../../support/ticket-text.mjs';

const BRANCH = 'feat/retry-uploads';
const PULL_REQUEST = 'https://example.test/o/r/pull/7';

const withRemote = (stage, options) => projectAt(stage, { git: 'branch-per-ticket', remote: true, ...options });
const branchesOf = (p) => p.git('for-each-ref', '--format=%(refname:short)', 'refs/heads').split('\n');
const everywhere = (p) => [branchesOf(p), branchesOf(p.from('../origin.git'))];

async function inReview() {
  const p = await withRemote('ready');
  const tip = p.commit({ 'src/app.js': 'two\n' });
  await pushBranch(p.ledger, '001');
  await submit(p.ledger, '001');
  p.remove('../gh-calls');
  return { p, tip };
}

test('a new branch does not track the base, and says what it starts without', async () => {
  const p = await withRemote('backlog');
  p.commit({ 'local.js': '' });
  await pickup(p.ledger);
  expect(p.ct2('git-start', '001')).toMatchObject({ code: 0, stderr: expect.stringContaining('origin lacks') });
  expect(p.git('for-each-ref', '--format=%(refname:short) %(upstream)', 'refs/heads/feat')).toBe(BRANCH);
});

test.each([
  ['"feat/quoted"', 0, 'feat/quoted'],
  ['', 0, BRANCH],
  ['--detach', 1, 'main'],
  ['a..b', 1, 'main'],
])('with branch: %s, git-start exits %i on %s', async (value, exit, branch) => {
  const p = await withRemote('backlog');
  p.editTicket('branch: null', `branch: ${value}`);
  await pickup(p.ledger);
  expect([p.ct2('git-start', '001').code, p.git('branch', '--show-current')]).toEqual([exit, branch]);
});

test.each([
  [['git-start'], 1],
  [['git-submit'], 1],
  [['git-finalize', 'approved'], 0],
  [['git-cleanup'], 0],
])('%j names an unknown ticket and exits %i', async (args, code) => {
  const p = await projectAt('draft', { git: 'branch-per-ticket' });
  expect(p.ct2(...args, '404')).toMatchObject({ code, stderr: expect.stringContaining('404') });
});

test('the pull request has the exact title, the real ticks and whole bullets', async () => {
  const title = `Charge $1, not $& or $' for "C:\\new" #12`;
  const text = swap(draftText({ title }), 'network error.', 'network\n  error 🎉, says CT2 here.');
  const p = await withRemote('ready', { text });
  p.editTicket('[x] The third', '[ ] The third');
  p.write('unsaved.js', '');
  expect(p.ct2('git-submit', '001')).toMatchObject({ code: 0, stderr: expect.stringContaining('uncommitted') });

  const { args, body } = p.ghCalls().at(-1);
  expect(args[args.indexOf('--title') + 1]).toBe(title);
  expect(body).toContain('- Retry an upload that fails with a network error 🎉, says here.\n');
  expect(body).toMatch(/^- \[x\] An upload.*\n- \[ \] The third/m);
  expect(p.ticket()).toContain(`\npr: ${PULL_REQUEST}\nreview-round`);
  expect(p.list('.ct2/.tmp')).toEqual([]);
});

test('git-submit says when it pushed nothing', async () => {
  const p = await withRemote('ready');
  p.remove('../origin.git');
  expect(p.ct2('git-submit', '001')).toMatchObject({ code: 0, stderr: expect.stringContaining('Nothing was pushed') });
  expect(p.ghCalls()).toEqual([]);
});

test('only a done ticket is merged, and only its reviewed commit', async () => {
  const { p, tip } = await inReview();
  p.set('git_auto_merge_on_approval', true);
  expect([p.ct2('git-finalize', 'approved', '001').code, p.ghCalls()]).toEqual([0, []]);
  p.reviews('approved', 'approved');
  p.ct2('reconcile', '001', '0');
  expect(p.ghCalls()).toEqual([
    { args: ['pr', 'merge', PULL_REQUEST, '--squash', '--delete-branch', '--match-head-commit', tip] },
    { args: ['pr', 'view', PULL_REQUEST, '--json', 'state', '-q', '.state'] },
  ]);
});

test('an escalation reaches the pull request only when asked, and with no trace of CT2', async () => {
  const { p } = await inReview();
  p.set('max_review_rounds', 1);
  p.reviews('rejected', 'rejected');
  expect([p.ct2('reconcile', '001', '0').code, p.ghCalls()]).toEqual([0, []]);
  p.ct2('git-finalize', 'escalated', '001');
  const [{ args }] = p.ghCalls();
  expect(args).toEqual(['pr', 'comment', PULL_REQUEST, '--body', expect.not.stringMatching(/ct2/i)]);
});

test('revise keeps the branch and the pull request', async () => {
  const { p } = await inReview();
  await sendBack(p.ledger, '001', 'Stuck');
  expect(p.ct2('revise', '--from=rejected', '001').code).toBe(0);
  expect([...everywhere(p), p.ghCalls()]).toEqual([[BRANCH, 'main'], [BRANCH, 'main'], []]);
});

test('revise --discard closes and deletes them, prints the tip, and keeps uncommitted work', async () => {
  const { p, tip } = await inReview();
  await sendBack(p.ledger, '001', 'Stuck');
  p.write('unsaved.js', 'mine\n');
  const { code, stderr } = p.ct2('revise', '--from=rejected', '--discard', '001');
  expect([code, stderr, p.read('unsaved.js')]).toEqual([0, expect.stringContaining(tip), 'mine\n']);
  expect(everywhere(p)).toEqual([['main'], ['main']]);
  expect(p.ghCalls().map(({ args }) => args.slice(0, 3))).toEqual([['pr', 'close', PULL_REQUEST]]);
});

test.each(['main', 'develop', 'feat/someone-elses'])('cleanup never deletes %s', async (branch) => {
  const p = await withRemote('backlog');
  p.git('push', 'origin', `main:${branch}`);
  p.editTicket('branch: null', `branch: ${branch}`);
  await pickup(p.ledger);
  await startBranch(p.ledger, '001');
  const before = everywhere(p);
  expect(p.ct2('git-cleanup', '001')).toMatchObject({ code: 0, stderr: expect.stringContaining('was kept') });
  expect(everywhere(p)).toEqual(before);
});

test('whoever picks direct-to-main is told that commits land unreviewed', () => {
  const p = new Project();
  p.git('init');
  expect(p.ct2('init', '--git-strategy=direct-to-main').stdout).toContain('before anyone has reviewed it');
});

test('submitting with --push pushes only work that is proven', async () => {
  const options = {
    git: 'branch-per-ticket',
    remote: true,
    checks: [[1, 'test -e ../allowed']],
    work: { 'src/new.js': '' },
  };
  const p = await projectAt('ready', options);
  const pushed = () => p.git('ls-remote', 'origin', 'feat/retry-uploads') !== '';
  expect([p.ct2('review-enter', '001', '--push').code, pushed(), p.stateOf()]).toEqual([4, false, 'in-progress']);
  p.write('../allowed', '');
  p.commit({ 'src/new.js': 'again' });
  expect([p.ct2('review-enter', '001', '--push').code, pushed(), p.stateOf()]).toEqual([0, true, 'in-review']);
});

test('submitting with --push pushes nothing when a check that passed now fails on the same code', async () => {
  const p = await projectAt('ready', {
    git: 'branch-per-ticket',
    remote: true,
    checks: [[1, 'test -e ../allowed']],
    work: { 'src/new.js': '' },
  });
  p.write('../allowed', '');
  expect(p.ct2('ac-verify', '001').code).toBe(0);
  p.remove('../allowed');
  expect([p.ct2('review-enter', '001', '--push').code, p.git('ls-remote', 'origin', 'feat/retry-uploads')]).toEqual([
    4,
    '',
  ]);
});
