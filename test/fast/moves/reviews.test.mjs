import { expect, test } from 'vitest';
import { saveDraft, startDraft, withVerdict } from '../../../src/core/reviews/draft';
import { publishReview } from '../../../src/core/reviews/publish';
import { openTicket } from '../../../src/ledger/tickets/catalog';
import { projectAt } from '../../support/scratch-project.mjs';
import { reviewText, swap } from '../../support/ticket-text.mjs';

const NAME = '001-cc-r0.md';
const APPROVAL = reviewText('cc', 'approved');

test.each([
  ['no verdict', reviewText('cc', 'pending'), NAME],
  ["the other side's name", APPROVAL, '001-cx-r0.md'],
  ['the name of a baseline', APPROVAL, '001-sealed.md'],
  ['another round', reviewText('cc', 'approved', { round: 1 }), '001-cc-r1.md'],
  ['a ticket that is not in review', reviewText('cc', 'approved', { id: '002' }), '002-cc-r0.md'],
  ['a missing section', swap(APPROVAL, '## Summary', 'Summary'), NAME],
  ['an approval that fails a criterion', swap(APPROVAL, 'AC2: pass', 'AC2: FAIL'), NAME],
  ['an approval with a blocker', reviewText('cc', 'approved', { findings: '### [BLOCKING] It leaks' }), NAME],
  ['other code', reviewText('cc', 'approved', { fields: [`snapshot: ${'a'.repeat(40)}`] }), NAME],
])('a review with %s is not published, and its source is kept', async (_, text, name) => {
  const p = await (await projectAt('in-review')).add('backlog', { id: '002' });
  p.write('review.md', text);
  const before = p.contents();
  await expect(publishReview(p.ledger, 'review.md', name)).rejects.toMatchObject({ code: 'gate' });
  expect(p.contents()).toEqual(before);
});

test('a review with CRLF, a comment and an unclear grade is published byte for byte, and decides', async () => {
  const p = await projectAt('in-review');
  const text = swap(reviewText('cc', 'rejected  # sorry'), 'AC2: pass', 'AC2: passed').replaceAll('\n', '\r\n');
  p.write('review.md', text);
  await publishReview(p.ledger, 'review.md', NAME);
  expect([p.read(`.ct2/reviews/${NAME}`), p.exists('review.md')]).toEqual([text, false]);

  p.write('.ct2/reviews/001-cx-r0.md', reviewText('cx', 'approved'));
  expect(p.ct2('reconcile', '001', '0')).toMatchObject({ code: 0, stderr: expect.stringContaining('not counted') });
  expect([p.stateOf(), p.exists('.ct2/.meta/001.in-review')]).toEqual(['rejected', false]);
  expect(p.read('.ct2/logs/ct2-forge.log')).toMatch(/reconcile ticket=001 -> rejected\n$/);
});

test('reconcile says so when there is no such ticket', async () => {
  const p = await projectAt('in-review');
  expect(p.ct2('reconcile', '404', '0')).toMatchObject({ code: 0, stdout: expect.stringContaining('no ticket 404') });
});

test.each(['status', 'show 001 --json', 'ticket-audit --json', 'ticket-audit --ticket=001 --done-gate'])(
  "%s hides the other side's verdict from a lens that has not published",
  async (command) => {
    const p = await projectAt('in-review');
    p.write('.ct2/reviews/001-cx-r0.md', reviewText('cx', 'rejected'));
    const showsVerdict = (role) =>
      /(cx"?:?|correctness review) "?rejected|"verdict": "rejected"|rejects it/.test(
        p.withEnv({ CT2_ROLE: role }).ct2(...command.split(' ')).stdout,
      );
    expect([showsVerdict('lens-cc'), showsVerdict('helm')]).toEqual([false, true]);
  },
);

test('reviews that we compose name their author and snapshot, and one author for both is marked', async () => {
  const p = await projectAt('in-review', { git: 'none' });
  const ticket = openTicket(p.ledger, '001');
  for (const side of ['cc', 'cx']) {
    const draft = await startDraft(p.ledger, ticket, side);
    saveDraft(p.ledger, draft, withVerdict(draft, ticket, 'approved', 'It works.'));
    await publishReview(p.ledger, draft.path, `001-${side}-r0.md`);
  }
  expect(p.read(`.ct2/reviews/${NAME}`)).toContain(`author: Ana\nsnapshot: ${p.git('rev-parse', 'HEAD')}\n`);
  p.ct2('reconcile', '001', '0');
  expect(p.ct2('status').stdout).toMatch(/done \(1\)\n.*One reviewer/);
});
