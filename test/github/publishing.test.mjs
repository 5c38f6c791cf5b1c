import { expect, test } from 'vitest';
import { reconcile } from '../../src/core/lifecycle/reconcile';
import { needsConsent } from '../../src/features/github/consent';
import { publishChanges } from '../../src/features/github/publish';
import { onGitHub, RATE_LIMITED } from '../support/github/connect.mjs';
import { CONFIG } from '../support/scratch-project.mjs';
import { reviewText } from '../support/ticket-text.mjs';

const NOTHING = { notes: [], warnings: [] };
const publish = ({ within }, ids = ['001']) => within((ledger) => publishChanges(ledger, ids));

test('a fresh ledger publishes nothing, and needs no gh', async () => {
  const world = await onGitHub('done');
  world.uninstallGh();
  expect([await publish(world), needsConsent(world.p.ledger)]).toEqual([NOTHING, false]);
});

test('reviews go out together, then the verdict, each once', async () => {
  const world = await onGitHub('in-review', { reviews: true, issues: true });
  const { p, hub, pull } = world;
  const issue = hub.addIssue();
  p.editTicket('verdict: pending', `issue: ${issue.number}\nverdict: pending`);
  p.write('.ct2/reviews/001-cc-r0.md', reviewText('cc', 'approved'));
  await publish(world, ['001', '999']);
  expect([pull.reviews, pull.comments, issue.body]).toEqual([[], [], expect.stringContaining('cc pending')]);

  p.reviews('approved', 'approved');
  await reconcile(p.ledger, '001', 0);
  expect((await publish(world)).warnings).toEqual([]);
  expect([pull.reviews.length, pull.comments.length, issue.state, issue.labels]).toEqual([
    2,
    3,
    'closed',
    ['ct2/done'],
  ]);
  hub.requests.length = 0;
  expect([await publish(world), hub.requests]).toEqual([NOTHING, []]);
  p.remove('.ct2/.meta/001.github-posted');
  await publish(world);
  expect(hub.writes).toEqual([]);

  // As after a revision, which keeps the pull request and counts from round 0 again.
  p.editTicket(/^sealed: .*/m, 'sealed: 2999-01-01T00:00:00Z');
  await publish(world);
  expect(pull.reviews).toHaveLength(4);
});

test('a rate limit costs one call and one warning, and the next time catches up', async () => {
  const world = await onGitHub('rejected', { reviews: true });
  const { hub, pull } = world;
  hub.fail(/./, RATE_LIMITED);
  expect([(await publish(world)).warnings, hub.requests.length]).toEqual([[expect.stringContaining('limit')], 1]);
  hub.recover();
  await publish(world);
  expect([pull.reviews.length, pull.comments.at(-1).body]).toEqual([2, expect.stringContaining('Round 0: rejected')]);
});

test("the reference's ledger waits for a person's consent, and says so once", async () => {
  const world = await onGitHub('backlog', { issues: true });
  const { p, hub, ct2 } = world;
  p.edit(CONFIG, 'proof: required\n', '');
  expect((await publish(world)).warnings).toEqual([expect.stringContaining('ct2 github-consent')]);
  expect((await p.withEnv({ ...p.env, CT2_ROLE: 'forge' }).start('github-consent')).code).toBe(2);
  expect([await publish(world), hub.requests]).toEqual([NOTHING, []]);
  expect((await ct2('github-consent')).json).toEqual({ consent: true, publishing: true });
  await publish(world);
  expect(hub.issues).toHaveLength(1);

  await ct2('github-consent', '--withdraw');
  expect([(await ct2('issue-mirror', '001')).json.status, needsConsent(p.ledger)]).toEqual(['mirrored', true]);
});
