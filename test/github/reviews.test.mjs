import { expect, test } from 'vitest';
import { reviewTodo } from '../../src/features/github/respond';
import { openTicket } from '../../src/ledger/tickets/catalog';
import { BAD_CREDENTIALS, onGitHub, RATE_LIMITED } from '../support/github/connect.mjs';
import { CONFIG } from '../support/scratch-project.mjs';

const TOKEN = `ghp_${'a'.repeat(36)}`;
const CC = ['pr-review', '001', '001-cc-r0.md'];
const FINDINGS = `### [BLOCKING] No limit
file: src/app.js
line: 10
It logs ${TOKEN}, see .ct2/plans/001-r0.md.
suggestion: |
  retry(3)

### [WARNING] Far away
file: src/app.js
line: 14
Not in the diff.`;
const inReview = (options) => onGitHub('in-review', { reviews: true, ...options });

test("a rejection of one's own pull request is a comment, masked, with only the diff's lines inline, once", async () => {
  const { p, ct2, pull } = await inReview();
  p.reviews('rejected', 'rejected', { findings: FINDINGS });
  const results = await Promise.all([ct2(...CC), ct2(...CC)]);
  expect(results.map(({ json }) => json).sort((a, b) => a.status.localeCompare(b.status))).toMatchObject([
    { status: 'already-present' },
    { ok: true, status: 'published', ticket: '001-ticket.md', event: 'COMMENT', comments: 1 },
  ]);
  expect(pull.reviews).toMatchObject([
    { body: expect.stringMatching(/lens-cc round=0[^]*verdict: rejected[^]*Far away/) },
  ]);
  expect(pull.threads).toMatchObject([
    { line: 10, comments: [{ body: expect.stringContaining('```suggestion\nretry(3)\n```') }] },
  ]);
  expect(JSON.stringify(pull)).not.toMatch(/ghp_|\.ct2\//);
});

test.each([
  ['approved', 'approved', 'APPROVED'],
  ['approved', 'rejected', 'COMMENTED'],
  ['rejected', 'approved', 'CHANGES_REQUESTED'],
])('on an enterprise host, cc %s and cx %s makes the cc review %s', async (cc, cx, state) => {
  const { p, hub, ct2, pull } = await inReview({ host: 'git.example.test' });
  pull.author = 'bo';
  p.env.GH_HOST = 'github.localhost';
  p.reviews(cc, cx);
  await ct2(...CC);
  expect(pull.reviews).toMatchObject([{ state, commit: p.git('rev-parse', 'HEAD') }]);
  expect(new Set(hub.requests.map(({ host }) => host))).toEqual(new Set(['git.example.test']));
});

test('code that nobody reviewed is not approved', async () => {
  const { p, ct2, pull } = await inReview();
  pull.author = 'bo';
  p.reviews('approved', 'approved');
  p.commit({ 'src/late.js': '' });
  p.git('push', 'origin', 'HEAD');
  expect((await ct2(...CC)).json).toMatchObject({
    event: 'COMMENT',
    warnings: [expect.stringContaining('reviewed code')],
  });
});

test('a line that GitHub refuses after all costs the inline comments, not the review', async () => {
  const { p, hub, ct2 } = await inReview();
  p.reviews('rejected', 'rejected', { findings: FINDINGS });
  hub.isInDiff = () => false;
  expect((await ct2(...CC)).json).toMatchObject({ status: 'published', comments: 0 });
});

test('nothing is posted while it is off, private or the only review, or for a review that is not there', async () => {
  const { p, hub, ct2 } = await onGitHub('in-review');
  p.reviews('approved', 'approved');
  p.remove('.ct2/reviews/001-cx-r0.md');
  expect((await ct2(...CC)).json.status).toBe('disabled');
  p.set('mode', 'pr-and-sidecar');
  expect((await ct2(...CC)).json.status).toBe('waiting');
  expect((await ct2('pr-merge-ready', '001', '--reviewer=lens-cc')).json.status).toBe('waiting');
  expect((await ct2('pr-review', '001', '001-cx-r0.md')).code).toBe(1);
  p.editTicket('verdict: pending', 'private: true\nverdict: pending');
  expect((await ct2(...CC)).json.status).toBe('private-skipped');
  p.editTicket(/^pr: .*/m, 'pr: null');
  expect([(await ct2(...CC)).json.status, hub.requests]).toEqual(['no-pr', []]);
});

test('merge-ready reads the verdict, and finds its own comment on a later page', async () => {
  const { hub, ct2, pull } = await onGitHub('rejected', { reviews: true });
  const post = async (...flags) => (await ct2('pr-merge-ready', '001', ...flags)).json;
  hub.pageSize = 1;
  hub.addComment(pull, '> <!-- ct2-merge-ready: lens-cc round=0 -->', 'bo');
  expect(await post('--reviewer=lens-cx')).toMatchObject({ status: 'not-approved' });
  expect(await post('--reviewer=lens-cc')).toMatchObject({ status: 'published', reviewer: 'lens-cc' });
  expect(await post('--reviewer=lens-cc')).toMatchObject({ status: 'already-present' });
  expect(await post('--reconciler-summary', '--verdict=approved')).toMatchObject({ error: { code: 'wrong-state' } });
  expect(await post('--reconciler-summary')).toMatchObject({ status: 'published', verdict: 'rejected' });
  expect(await post('--reconciler-summary')).toMatchObject({ status: 'already-present' });
  expect(pull.comments).toHaveLength(3);
});

test('the list for rework has every page of what is open, and nothing that is settled', async () => {
  const { p, hub, ct2, within, pull } = await onGitHub('rejected', { reviews: true });
  hub.pageSize = 2;
  hub.addThread(pull, { body: 'Settled', isResolved: true });
  hub.addThread(pull, { body: '<!-- ct2-finding -->\nOurs' });
  const thread = hub.addThread(pull, { body: 'Use `<b>`\n## here', line: 10, author: 'bo' });
  hub.addComment(thread, 'Agreed', 'cy');
  hub.addReview(pull, { event: 'REQUEST_CHANGES', body: 'Withdrawn', author: 'cy' });
  hub.addReview(pull, { event: 'APPROVE', author: 'cy' });
  const summary = hub.addReview(pull, { event: 'REQUEST_CHANGES', body: 'Add a test', author: 'bo' });
  const { id } = thread.comments[0];

  expect((await ct2('pr-respond', '001')).json).toMatchObject({ status: 'todo-written', comments: 3 });
  expect(p.read('.ct2/.meta/001.pr-review-todo.md')).toContain(
    `- [ ] comment ${id} \`src/app.js:10\` - Use &lt;b&gt; ## here\n- [ ] comment ${summary.id} \`summary:-\` - Add a test\n`,
  );
  const marked = await ct2('pr-respond', '001', `--mark-addressed=${summary.id}`);
  expect(marked.json).toMatchObject({ status: 'marked-addressed', added: [String(summary.id)], addressed_count: 1 });
  const todo = () => within((ledger) => reviewTodo(ledger, openTicket(ledger, '001')));
  expect(await todo()).toEqual({
    text: `Thread ${id} on src/app.js:10\n  bo: Use \`<b>\`\n    ## here\n  cy: Agreed`,
    warnings: [],
  });
  hub.fail(/./);
  expect([await todo(), hub.writes]).toEqual([{ warnings: [expect.stringContaining('502')] }, []]);
});

test.each([
  ['signed out', ({ signOut }) => signOut(), /gh auth login/],
  ['holding a bad token', ({ hub }) => hub.fail(/./, BAD_CREDENTIALS), /not signed in/],
  ['rate-limited', ({ hub }) => hub.fail(/./, RATE_LIMITED), /try again later/],
  ['missing', ({ uninstallGh }) => uninstallGh(), /not installed.*cli\.github\.com/],
])('a gh that is %s is a warning with its fix, or exit 1 if so configured', async (_, spoil, advice) => {
  const world = await onGitHub('done', { reviews: true });
  const { p, ct2 } = world;
  spoil(world);
  const said = expect.stringMatching(advice);
  expect(await ct2(...CC)).toMatchObject({ code: 0, stderr: said, json: { status: 'sidecar-only', error: said } });
  p.write(CONFIG, `${p.read(CONFIG)}  fallback_when_gh_unavailable: fail\n`);
  expect(await ct2('pr-respond', '001')).toMatchObject({ code: 1, json: { ok: false, error: said } });
});
