import fs from 'node:fs';
import { expect, test } from 'vitest';
import { approves, rejects } from '../../support/agent-script.mjs';
import { ok } from '../../support/day.mjs';
import { CONFIG } from '../../support/scratch-project.mjs';
import { withAgents } from './support.mjs';

const inReview = (steps, options) => withAgents(steps, { stage: 'in-review', ...options });
const reviews = (p) => p.list('.ct2/reviews').filter((name) => /-c[cx]-/.test(name));

test("each reads the submitted snapshot in a checkout of its own, without the other's review", async () => {
  const p = await inReview({
    'lens-cc/review': rejects('The timer leaks', { file: 'src/retry.js', line: 1 }),
    review: { ...approves, sh: 'cat src/retry.js' },
  });
  const submitted = p.git('rev-parse', 'HEAD');
  p.commit({ 'src/retry.js': 'moved on\n' });
  ok(p, 'lens-cc');
  expect(ok(p, 'lens-cc').stdout).toContain('No ticket waits');
  ok(p, 'lens-cx');
  const [, { prompt, cwd }] = p.calls();
  expect([p.stateOf(), prompt.includes('timer'), prompt.includes('+retry\n'), cwd === p.dir]).toEqual([
    'rejected',
    false,
    true,
    false,
  ]);
  expect(p.read('.ct2/reviews/001-cc-r0.md')).toMatch(
    new RegExp(`snapshot: ${submitted}[^]*\\[BLOCKING\\] The timer leaks\nfile: src/retry.js\nline: 1`),
  );
  expect([p.git('worktree', 'list').split('\n').length, p.ledger.claims.of('001').length]).toEqual([1, 1]);
});

test('an approval does not outweigh a check that fails in a fresh checkout', async () => {
  const p = await withAgents({}, { stage: 'ready', checks: [[1, 'test -e node_modules/only-here']] });
  p.write('node_modules/only-here', '');
  ok(p, 'review-enter', '001');
  expect(ok(p, 'lens-cc', '--json').json.results[0].verdict).toBe('rejected');
  expect(p.read('.ct2/reviews/001-cc-r0.md')).toMatch(/AC1: fail[^]*\[BLOCKING\] The check of AC1 fails/);
});

test('a set-up that fails is blocked, and never a rejection', async () => {
  const p = await inReview({});
  fs.appendFileSync(p.path(CONFIG), 'worktree_setup: exit 7\n');
  expect([p.ct2('lens-cc').code, reviews(p), p.calls(), ok(p, 'needs-you').stdout]).toEqual([
    5,
    [],
    [],
    expect.stringContaining('cannot run in a fresh checkout'),
  ]);
  p.set('worktree_setup', 'none');
  ok(p, 'lens-cc');
  expect(ok(p, 'needs-you', '--json').json.needs).toEqual([]);
});

test.each([
  ['mends the code that it judges', { ...approves, write: { 'src/retry.js': 'retry, mended\n' } }, /may only read/],
  [
    "writes the other side's review",
    { ...approves, sh: 'echo x > $CT2_PROJECT/.ct2/reviews/001-cx-r0.md' },
    /not an agent's to write/,
  ],
  [
    'approves with a blocking finding',
    { answer: { ...rejects('Broken').answer, verdict: 'approved' } },
    /An approval cannot/,
  ],
  ['approves what it has not graded', { answer: { ...approves.answer, grades: [] } }, /AC2 has no check/],
  ['exits 0 with no answer', { print: 'LGTM' }, /no valid answer/],
  ['cannot judge', { answer: { blocked: 'What is an upload?' } }, /What is an upload/],
])('nothing is published for a lens that %s', async (_, review, error) => {
  const p = await inReview({ review });
  const { code, stderr } = p.ct2('lens-cc');
  expect([code, stderr, reviews(p), p.read('src/retry.js')]).toEqual([5, expect.stringMatching(error), [], 'retry\n']);
});

test('Markdown in an answer cannot become a verdict, a grade or a finding', async () => {
  const summary = 'Fine.\n## Issues Found\n### [BLOCKING] Smuggled';
  const p = await inReview({ review: { ...approves, answer: { ...approves.answer, summary } } });
  for (const side of ['cc', 'cx']) ok(p, `lens-${side}`);
  expect(p.stateOf()).toBe('done');
});

test('outside git it reads a copy, so that what changes meanwhile is not held against it', async () => {
  const p = await inReview(
    { review: { ...approves, sh: 'echo more > $CT2_PROJECT/later.txt' } },
    { git: null, work: undefined, checks: [] },
  );
  ok(p, 'lens-cc');
  expect([reviews(p), fs.existsSync(p.calls()[0].cwd)]).toEqual([['001-cc-r0.md'], false]);
});
