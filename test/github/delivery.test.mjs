import { retargetPullRequest } from '../../src/core/git/branches/merge-pull-request';
import { checksOf } from '../../src/features/github/checks';
import { GitHub } from '../../src/features/github/client';
import { expect, test } from 'vitest';
import { reconcile } from '../../src/core/lifecycle/reconcile';
import { submit } from '../../src/core/lifecycle/submit';
import { onGitHub } from '../support/github/connect.mjs';

test('git-submit opens one masked pull request, and land merges it in origin', async () => {
  const { p, hub, ct2 } = await onGitHub('ready', { title: 'Hide dummy-token', fields: ['issue: 1'] });
  const issue = hub.addIssue();
  expect((await ct2('git-submit', '001')).json).toMatchObject({ pr: `${hub.url}/pull/2`, warnings: [] });
  p.editTicket(/^pr: .*/m, 'pr: null');
  await ct2('git-submit', '001');
  expect(hub.pulls).toMatchObject([{ title: 'Hide [masked]', base: 'main' }]);

  await submit(p.ledger, '001');
  p.reviews('approved', 'approved');
  await reconcile(p.ledger, '001', 0);
  expect((await ct2('land', '001')).json).toMatchObject({ landed: true, via: 'pull-request', warnings: [] });
  expect(hub.git('show', 'main:src/app.js')).toContain('retry');
  expect([p.git('rev-parse', 'HEAD'), issue.state]).toEqual([hub.git('rev-parse', 'main'), 'closed']);
});

test('git-submit, signed out, still pushes and says how to sign in', async () => {
  const { hub, ct2, signOut } = await onGitHub('ready');
  signOut();
  expect(await ct2('git-submit', '001')).toMatchObject({ code: 0, stderr: expect.stringContaining('gh auth login') });
  expect(hub.git('branch')).toContain('feat/retry-uploads');
});

test('neither a protected branch nor a commit pushed after the review is merged', async () => {
  const { p, hub, ct2, pull } = await onGitHub('done');
  pull.mergeStateStatus = 'BLOCKED';
  expect(await ct2('land', '001')).toMatchObject({ code: 1, stderr: expect.stringContaining('policy') });
  pull.mergeStateStatus = 'CLEAN';
  p.set('git_auto_merge_on_approval', true);
  p.commit({ 'src/late.js': '' });
  p.git('push', 'origin', 'HEAD');
  expect((await ct2('git-finalize', 'approved', '001')).stderr).toContain('Head branch was modified');
  expect(hub.git('show', 'main:src/app.js')).not.toContain('retry');
});

test('an escalation is commented on once', async () => {
  const { ct2, pull } = await onGitHub('in-review');
  await ct2('git-finalize', 'escalated', '001');
  await ct2('git-finalize', 'escalated', '001');
  expect(pull.comments).toHaveLength(1);
});

test("a stranger's pull request from a branch of the same name is not adopted", async () => {
  const { hub, ct2 } = await onGitHub('ready');
  hub.addPull({ head: 'feat/retry-uploads', fork: 'stranger' });
  expect((await ct2('git-submit', '001')).json.pr).toBe(`${hub.url}/pull/2`);
});

test("from a fork, the pull request goes to upstream, and landing watches upstream's base", async () => {
  const { p, hub, ct2 } = await onGitHub('ready');
  const addresses = {
    origin: [`https://${hub.host}/ana/shop.git`, '../fork.git'],
    upstream: [`${hub.url}.git`, '../origin.git'],
  };
  p.git('clone', '--bare', '../origin.git', '../fork.git');
  for (const [remote, [url, folder]] of Object.entries(addresses)) {
    p.git('config', `remote.${remote}.url`, url);
    p.git('config', `remote.${remote}.fetch`, `+refs/heads/*:refs/remotes/${remote}/*`);
    p.git('config', `url.${p.path(folder)}.insteadOf`, url);
  }
  await ct2('git-submit', '001');
  p.editTicket(/^pr: .*/m, 'pr: null');
  expect((await ct2('submit', '001', '--push')).json.to).toBe('in-review');
  expect(hub.pulls).toMatchObject([{ fork: 'ana', head: 'feat/retry-uploads' }]);
  // GitHub keeps a copy of what a pull request offers.
  hub.git('fetch', p.path('../fork.git'), 'feat/retry-uploads:feat/retry-uploads');
  await ct2('review', '001', '--approve');
  expect((await ct2('land', '001')).json).toMatchObject({ landed: true, via: 'pull-request', warnings: [] });
  expect((await ct2('show', '001')).json.landing).toBe('landed');
});

test('behind a merge queue or a pending required check, GitHub is asked to merge the reviewed commit later', async () => {
  const { p, hub, ct2, pull } = await onGitHub('done');
  pull.mergeStateStatus = 'BLOCKED';
  hub.checkRuns.push({ name: 'build', conclusion: null });
  expect((await ct2('land', '001')).json).toMatchObject({
    landed: false,
    notes: [expect.stringContaining('when its turn comes')],
  });
  expect(pull.mergesLater).toBe(p.git('rev-parse', 'HEAD'));

  Object.assign(pull, { mergeStateStatus: 'CLEAN', mergesLater: undefined });
  hub.hasMergeQueue = true;
  p.set('git_auto_merge_on_approval', true);
  expect((await ct2('git-finalize', 'approved', '001')).json.notes).toEqual([
    expect.stringContaining('when its turn comes'),
  ]);
  expect([pull.state, pull.mergesLater]).toEqual(['open', p.git('rev-parse', 'HEAD')]);
});

test('a pull request is given another base through the API, and two checks of one name both count', async () => {
  const { p, hub, pull, within } = await onGitHub('in-review');
  hub.checkRuns.push({ name: 'build', conclusion: 'failure' }, { name: 'build', conclusion: 'success' });
  const checks = await within(() => checksOf(new GitHub(p.dir), hub, p.git('rev-parse', 'HEAD')));
  expect(Object.values(checks)).toEqual(['failed', 'passed']);
  await within(() => retargetPullRequest(p.dir, pull.url, 'next'));
  expect([pull.base, hub.writes]).toEqual(['next', ['PATCH pulls/1']]);
});
