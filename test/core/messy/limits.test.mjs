import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CONFIG, projectAt } from '../../support/scratch-project.mjs';
import { draftText } from '../../support/ticket-text.mjs';

const inReview = await projectAt('in-review');
const withSmallHeap = () => inReview.copy().withEnv({ NODE_OPTIONS: '--max-old-space-size=48' });
const DRAFT = '.ct2/draft/002-large.md';

test.each([
  [DRAFT, ['seal', '002'], '1 MiB'],
  ['review.md', ['sidecar-publish', 'review.md', '001-cc-r0.md'], '1 MiB'],
  ['.ct2/reviews/001-cc-r0.md', ['reconcile', '001', '0'], '1 MiB'],
  [CONFIG, ['new', 'Another'], '1 MiB'],
  ['spec.json', ['helm-canvas', 'generate', '--spec', 'spec.json'], '1 MiB'],
  ['token.txt', ['helm-canvas', 'recover', '--file', 'token.txt'], '1 MiB'],
  ['prd.md', ['auto', 'check-plan', 'prd.md'], '16 MiB'],
  ['.ct2/inbox/ct2-helm/large.md', ['inbox', 'list'], '1 MiB', 0],
])('%s of 5 GiB is refused unread by %j', (file, args, limit, exit = expect.toSatisfy((code) => code > 0)) => {
  const p = withSmallHeap();
  p.reviews('approved', 'approved');
  p.write(file, '');
  fs.truncateSync(p.path(file), 5 * 2 ** 30);
  const { code, stdout, stderr } = p.ct2(...args);
  expect([code, stdout + stderr]).toEqual([exit, expect.stringContaining(limit)]);
});

const LAUGHS = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`);
const draft = (...fields) => draftText({ id: '002', fields });

test.each([
  ['frontmatter of 1 MB', DRAFT, draft(`x: [${'a,'.repeat(500_000)}]`), '64 KiB'],
  ['frontmatter 30,000 deep', DRAFT, draft(`x: ${'['.repeat(30_000)}`), 'deeper than 16'],
  ['keys 300 deep', DRAFT, draft(`x:\n  ${'? '.repeat(300)}a`), 'deeper than 16'],
  ['depth behind an anchor', DRAFT, draft(`x: &a ${'['.repeat(40)}`), 'deeper than 16'],
  ['depth behind quotes', CONFIG, `x: ${'["]",'.repeat(5_000)}`, 'deeper than 64'],
  ['aliases that multiply', DRAFT, draft('a0: &a0 x', ...LAUGHS), 'aliases'],
  ['60,000 blank lines in frontmatter', DRAFT, draft('\n'.repeat(60_000)), 'blank characters'],
  ['settings of 1 MB', CONFIG, `x: [${'a,'.repeat(500_000)}]`, '64 KiB'],
  ['settings 30,000 deep', CONFIG, `auto: ${'['.repeat(30_000)}`, 'deeper than 64'],
])('%s is refused by name', (_, file, text, limit) => {
  const p = withSmallHeap();
  p.write(DRAFT, draft());
  p.write(file, text);
  const { code, stderr } = p.ct2('seal', '002');
  expect([code > 0, stderr, p.stateOf('002')]).toEqual([true, expect.stringContaining(limit), 'draft']);
});

test.each([
  ['keys that are maps', CONFIG, `x: ${'{'.repeat(60)}a${'}'.repeat(60)}`],
  ['a placeholder in a list', DRAFT, draft('touched-files: [{{dir}}]')],
  ['brackets in a block of text', DRAFT, draft(`x-note: |${'\n  see: [0, 1) here'.repeat(20)}`)],
])('%s are within the limits, and read without a word', (_, file, text) => {
  const p = withSmallHeap();
  p.write(file, text);
  const { stderr, json } = p.ct2('status', '--json');
  expect([stderr, json.tickets.filter(({ problems }) => problems.some(({ code }) => code === 'frontmatter'))]).toEqual([
    '',
    [],
  ]);
});
