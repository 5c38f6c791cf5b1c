import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CLOCK_SLACK_MS } from '../../../src/ledger/reader/cache';
import { builds } from '../../support/agent-script.mjs';
import { ok, repository } from '../../support/day.mjs';
import { draftText } from '../../support/ticket-text.mjs';
import { withAgents, WORK } from '../roles/support.mjs';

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
  ok(p, 'restore', '--forget');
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
  p.write('.ct2/plans/current/plan.md', 'outdated');
  // Its files now count as older than its last change.
  await new Promise((resolve) => setTimeout(resolve, CLOCK_SLACK_MS + 100));
  const later = new Date();
  fs.utimesSync(p.path('.ct2/plans'), later, later);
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
  expect(filesOf(p)).toEqual(before);
});

test('a ledger that is only read gets no backup, and then restore says so', async () => {
  const p = await (await repository()).add('backlog');
  ok(p, 'status');
  expect(fs.existsSync(p.path('.git/ct2'))).toBe(false);
  expect(p.ct2('restore')).toMatchObject({ code: 1, stderr: expect.stringContaining('no backup') });
});

const deletedIn = (p) => ok(p, 'needs-you', '--json').json.needs.filter(({ kind }) => kind === 'deleted');

test('a ticket that was deleted by mistake stays restorable, and keeps its id, until it is forgotten', async () => {
  const p = await used();
  ok(p, 'new', 'Third');
  const text = p.ticket('002');
  for (const id of ['002', '003']) p.remove(p.fileOf(id));
  expect(ok(p, 'new', 'Fourth', '--json').json.id).toBe('004');
  expect(ok(p, 'status').stderr).toMatch(/002-second.md, .*003-third.md have been deleted.*ct2 restore/);
  expect(ok(p, 'verify', '--repair').stdout).toMatch(/002-second.md.*deleted[^]*"ct2 restore --forget"/);
  expect(deletedIn(p)).toEqual([expect.objectContaining({ title: '2 deleted files', remedy: 'restore-or-forget' })]);

  expect(p.ct2('restore', '--only', '9')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No deleted file'),
  });
  expect(ok(p, 'restore', '--forget', '--only', '3', '--json').json.forgotten).toEqual(['.ct2/draft/003-third.md']);
  ok(p, 'restore');
  expect([p.ticket('002'), p.filesOf('003'), deletedIn(p), ok(p, 'status').stderr]).toEqual([text, [], [], '']);
});

test.each(['.ct2/*', '.ct2/.[a-z]*', '.ct2/.meta', '.ct2/.protocol-version', '.ct2/config', '.ct2/* .ct2/.[a-z]*'])(
  'after rm -rf %s, the advice is to restore, and that brings all back',
  async (glob) => {
    const p = await used();
    p.set('max_review_rounds', 7);
    const before = filesOf(p);
    execFileSync('sh', ['-c', `rm -rf ${glob}`], { cwd: p.dir });
    const said = ['status', 'init', 'verify', 'verify --repair'].map((line) => p.ct2(...line.split(' ')));
    const text = said.map(({ stdout, stderr }) => stdout + stderr).join('');
    expect(text).toContain('ct2 restore');
    expect(text).not.toMatch(/migrate|ct2 init|Run "ct2 verify --repair"\. \[project-dir/);
    ok(p, 'restore');
    const withoutClocks = (files) => ({ ...files, '.meta/001.in-review': '' });
    expect(withoutClocks(filesOf(p))).toEqual(withoutClocks(before));
  },
);

test('what is made anew does not cost the backup what was deleted', async () => {
  const p = await (await repository()).add('ready', { checks: [[1, 'true']] });
  p.set('max_review_rounds', 7);
  ok(p, 'ac-verify', '001');
  const [claims, plan] = ['evidence/claims.jsonl', 'plans/001-r0.md'].map((file) => p.read(`.ct2/${file}`));
  for (const file of ['evidence/claims.jsonl', 'plans/001-r0.md', 'config']) p.remove(`.ct2/${file}`);
  ok(p, 'init', '--repair');
  ok(p, 'ac-verify', '001');
  const [, kept] = /The old one is kept as (\S+)/.exec(ok(p, 'plan', '001').stderr);
  expect([p.ledger.config.maxReviewRounds, p.read(kept)]).toEqual([7, plan]);
  expect(p.read('.ct2/evidence/claims.jsonl').startsWith(claims)).toBe(true);
});

test('what people and other tools move or tidy up is not reported, and does not come back twice', async () => {
  const p = await used();
  p.write('.ct2/draft/.002-second.md.swp', 'An editor at work.');
  ok(p, 'status');
  p.remove('.ct2/draft/.002-second.md.swp');
  p.write('.ct2/draft/002-renamed.md', `${p.ticket('002')}Saved under a new name.\n`);
  p.remove('.ct2/draft/002-second.md');
  p.rename('.ct2/plans/001-r0.md', '.ct2/plans/notes.md');
  const [text, file] = [p.ticket(), p.fileOf()];
  p.remove(file);
  p.remove('.ct2/.meta/001.in-review');
  p.write('.ct2/rejected/001-ticket.md', text.replace('in-review', 'rejected'));
  expect(deletedIn(p)).toEqual([]);
  p.git('clean', '-xdf');
  ok(p, 'restore');
  expect([p.stateOf(), p.list('.ct2/draft')]).toEqual(['rejected', ['002-renamed.md']]);
});

test('the backup of a project that was copied without its hard links follows later edits', async () => {
  const original = await used();
  ok(original, 'status');
  const p = original.copy();
  ok(p, 'status');
  fs.appendFileSync(p.path(p.fileOf('002')), 'An afternoon of notes.\n');
  p.git('clean', '-xdf');
  ok(p, 'restore');
  expect([p.ticket('002').includes('afternoon'), original.ticket('002').includes('afternoon')]).toEqual([true, false]);
});

test('a ledger that an agent cleans away is restored, and the run goes on', async () => {
  const p = await withAgents({ build: { ...builds(WORK), sh: 'git clean -xdfq -e src' } }, { git: 'direct-to-main' });
  ok(p, 'new', 'My draft');
  expect(ok(p, 'forge', '--once').stderr).toContain('has been restored');
  expect([p.stateOf(), p.stateOf('002'), ok(p, 'verify').stdout]).toEqual([
    'in-review',
    'draft',
    'The .ct2 folder is sound.\n',
  ]);
});
