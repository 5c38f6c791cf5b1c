import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CONFIG, projectAt } from '../../support/scratch-project.mjs';
import { draftText, lineOf, reviewText, swap } from '../../support/ticket-text.mjs';

const MEBIBYTE = 'x'.repeat(2 ** 20);
const CLEAN = draftText({ id: '002' });
const withFields = (...fields) => draftText({ id: '002', fields });
const CONFLICT = swap(CLEAN, '## Context', '<<<<<<< HEAD\n## Context');

// prettier-ignore
test.each([
  ['zero bytes', '', 'empty', 1],
  ['a merge conflict', CONFLICT, 'merge conflict', lineOf(CONFLICT, '<<<')],
  ['no frontmatter', '# Notes\n', '---', 1],
  ['unclosed frontmatter', '---\nid: "002"\n', 'never closed', 1],
  ['code for frontmatter', '---js\n{ id: process.exit(9) }\n---\n', '---', 1],
  ['Latin-1', Buffer.from(swap(CLEAN, 'trains', 'cafés'), 'latin1'), 'UTF-8', lineOf(CLEAN, 'trains')],
  ['a round that is no number', swap(CLEAN, 'round: 0', 'round: two'), 'review-round', lineOf(CLEAN, 'round: 0')],
  ['over 1 MiB', CLEAN + MEBIBYTE, '1 MiB', 1],
  ['frontmatter over 64 KiB', withFields(`x: ${'x'.repeat(65_536)}`), '64 KiB', 1],
  ['17 levels of indent', withFields(...Array.from({ length: 17 }, (_, n) => `${' '.repeat(n)}k:`)), '16', 1],
  ['thousands of brackets', withFields(`x: ${'['.repeat(20_000)}`), '16', 1],
  ['YAML aliases', withFields('a: &a [x, x]', 'b: [*a, *a]'), 'aliases', 1],
])('a ticket file with %s is listed as broken and keeps its id, and the rest works', async (_, content, cause, line) => {
  const p = await projectAt('backlog');
  p.write('.ct2/rejected/002-broken.md', content);
  const before = p.contents('.ct2/rejected');

  const [whole, broken] = p.ct2('status', '--json').json.tickets;
  expect([whole.problems, broken.problems]).toMatchObject([[], [{ line, message: expect.stringContaining(cause) }]]);
  expect(p.ct2('pickup')).toMatchObject({ code: 0, stderr: expect.stringContaining(`002-broken.md:${line}:`) });
  expect(p.ct2('new', 'Next', '--json').json.id).toBe('003');
  expect([p.stateOf('001'), p.contents('.ct2/rejected')]).toEqual(['in-progress', before]);
});

const DAMAGE = {
  binary: (p, file) => p.write(file, Buffer.from([0xc3, 0x28, 0, 0xff, 0x0a, 0x80])),
  'a folder': (p, file) => p.write(`${file}/inside`, ''),
  'a pipe': (p, file) => execFileSync('mkfifo', [p.path(file)]),
};
const FILES = [
  CONFIG,
  '.ct2/.protocol-version',
  '.ct2/in-review/001-ticket.md',
  '.ct2/reviews/001-sealed.md',
  '.ct2/reviews/001-cc-r0.md',
  '.ct2/evidence/claims.jsonl',
  '.ct2/evidence/submissions/001-r0.json',
];

test.each(Object.keys(DAMAGE).flatMap((kind) => FILES.map((file) => [file, kind])))(
  'when %s is %s, status still lists the ticket, and it does not reach done',
  async (file, kind) => {
    const p = await projectAt('in-review', { checks: [[1, 'true']] });
    p.reviews('approved', 'approved');
    p.remove(file);
    DAMAGE[kind](p, file);
    const [status, reconcile] = await Promise.all([p.start('status'), p.start('reconcile', '001', '0', '--json')]);
    expect(status).toMatchObject({ code: 0, stdout: expect.stringContaining('001-ticket.md') });
    expect([reconcile.code > 0, p.stateOf()]).toEqual([true, 'in-review']);
    expect(reconcile.json.error.problems.length > 0 || reconcile.json.error.message.includes(file)).toBe(true);
  },
);

test('settings that cannot be read stop every write, and verify names their line', async () => {
  const p = await projectAt('draft');
  p.write(CONFIG, Buffer.from('git_strategy: none\n# café\n', 'latin1'));
  const refused = { code: 1, stderr: expect.stringContaining('harness.yaml:2: error') };
  expect([p.ct2('seal', '001'), p.ct2('verify')]).toMatchObject([refused, refused]);
  expect(p.stateOf()).toBe('draft');
});

test('a review over 1 MiB is refused by name, and kept', async () => {
  const p = await projectAt('in-review');
  p.write('review.md', reviewText('cc', 'approved') + MEBIBYTE);
  const { code, stderr } = p.ct2('sidecar-publish', 'review.md', '001-cc-r0.md');
  expect([code, stderr, p.exists('review.md')]).toEqual([2, expect.stringContaining('1 MiB'), true]);
});

test('a message over 1 MiB is listed with the reason that it is not read', async () => {
  const p = await projectAt('draft');
  p.write('.ct2/inbox/ct2-helm/big.md', `${MEBIBYTE}x`);
  expect(p.ct2('inbox', 'list').stdout).toMatch(/1 MiB[^]*big\.md/);
});

test('lints that run away or do not compile add nothing, and the others still advise', async () => {
  const p = await projectAt('draft', { text: swap(draftText(), 'trains', `${'a'.repeat(80)}!`) });
  const patterns = { runaway: '(a+)+$', broken: '(', working: '(?i)UPLOADS' };
  const lints = Object.entries(patterns).map(([id, pattern]) => ({
    id,
    pattern,
    section: 'context',
    mode: 'must-not-match',
    advice: `Advice of ${id}`,
  }));
  p.write('.ct2/config/planning-lints.json', JSON.stringify({ lints }));
  const { code, json } = p.ct2('seal', '001', '--json');
  expect([code, json.warnings.map(({ message }) => message)]).toEqual([
    0,
    ['Advice of working', expect.stringContaining('No check is bound')],
  ]);
});
