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
