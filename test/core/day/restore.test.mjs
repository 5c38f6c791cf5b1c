import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { CLOCK_SLACK_MS } from '../../../src/ledger/store/cache';
import { ok, repository } from '../../support/day.mjs';
import { draftText } from '../../support/ticket-text.mjs';

const filesOf = (p) => Object.fromEntries(Object.entries(p.contents('.ct2')).filter(([, text]) => text !== null));

async function used() {
  const p = await (await repository()).add('in-review', { checks: [[1, 'true']] });
  ok(p, 'new', 'Second');
  return p;
}

test('the ledger comes back whole after git clean, with what was done by hand', async () => {
  const p = await used();
  p.write('.ct2/draft/003-by-hand.md', draftText({ id: '003' }));
  p.write('.ct2/draft/004-unwanted.md', draftText({ id: '004' }));
  ok(p, 'seal', '003');
  p.remove('.ct2/draft/004-unwanted.md');
  p.write('saved.tmp', 'As an editor that renames would save it.');
  p.rename('saved.tmp', '.ct2/plans/001-r0.md');
  ok(p, 'status');
  p.editTicket('## Context', '## Context\nTyped after the last command.', '002');
  const before = filesOf(p);

  p.git('clean', '-xdf');
  expect(p.ct2('status').stderr).toContain('ct2 restore');
  ok(p.from('src'), 'restore');
  expect(filesOf(p)).toEqual(before);
  expect([ok(p, 'verify').stderr, ok(p, 'restore', '--json').json.files]).toEqual(['', 0]);
});

test('a new ledger never overwrites the copy of the old one', async () => {
  const p = await used();
  p.set('max_review_rounds', 7);
  const before = filesOf(p);
  p.git('clean', '-xdf');
  expect(ok(p, 'init').stderr).toContain('ct2 restore');
  const movedOn = p.copy();
  ok(p, 'restore');
  expect(filesOf(p)).toEqual(before);

  ok(movedOn, 'new', 'A fresh start');
  const [older] = ok(movedOn, 'restore', '--json').json.others;
  expect(ok(movedOn, 'status', '--json').json.tickets.map(({ title }) => title)).toEqual(['A fresh start']);
  movedOn.remove('.ct2');
  ok(movedOn, 'restore', '--from', older);
  expect(filesOf(movedOn)).toEqual(before);
});

test('a folder that has gone comes back, and nothing newer is touched', async () => {
  const p = await used();
  p.remove('.ct2/reviews');
  ok(p, 'new', 'Third');
  ok(p, 'restore');
  expect([ok(p, 'verify').stderr, p.list('.ct2/draft').length]).toEqual(['', 2]);
});

test('in a large folder, what others write is kept along with what we write', async () => {
  const p = await used();
  for (let id = 100; id < 400; id++) p.write(`.ct2/draft/${id}-bulk.md`, draftText({ id: String(id) }));
  ok(p, 'seal', '100');
  ok(p, 'seal', '101');
  p.write('.ct2/draft/500-by-hand.md', draftText({ id: '500' }));
  ok(p, 'seal', '102');
  const before = filesOf(p);
  p.git('clean', '-xdf');
  ok(p, 'restore');
  expect(filesOf(p)).toEqual(before);
});

test('a file is kept as it now is, after an editor, an older file or an older folder has replaced it', async () => {
  const p = await used();
  for (const name of ['saved', 'moved', 'covered', 'left', 'next/plan']) p.write(`.ct2/plans/${name}.md`, name);
  ok(p, 'status');
  await sleep(CLOCK_SLACK_MS + 100);
  p.write('.ct2/plans/current/plan.md', 'outdated');
  ok(p, 'status');

  p.write('.ct2/plans/saved.tmp', 'saved again');
  p.rename('.ct2/plans/saved.tmp', '.ct2/plans/saved.md');
  p.rename('.ct2/plans/moved.md', '.ct2/plans/covered.md');
  p.remove('.ct2/plans/current');
  p.rename('.ct2/plans/next', '.ct2/plans/current');
  ok(p, 'status');
  const before = filesOf(p);
  p.git('clean', '-xdf');
  ok(p, 'restore');
  // A folder that has gone whole stays in the copy.
  expect(filesOf(p)).toEqual({ ...before, 'plans/next/plan.md': 'next/plan' });
});

test('a ledger that is only read gets no copy, and then restore says so', async () => {
  const p = await (await repository()).add('backlog');
  ok(p, 'status');
  expect(fs.existsSync(p.path('.git/ct2'))).toBe(false);
  expect(p.ct2('restore')).toMatchObject({ code: 1, stderr: expect.stringContaining('no copy') });
});
