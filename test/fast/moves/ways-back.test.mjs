import { expect, test } from 'vitest';
import { projectAt } from '../../support/scratch-project.mjs';
import { draftText } from '../../support/ticket-text.mjs';

const without = (text, ...keys) => text.replace(new RegExp(`^(${keys.join('|')}): .*\n`, 'gm'), '');

test('put-back frees the slot and keeps the branch, the ticks, the counters and the work', async () => {
  const p = await projectAt('ready', { git: 'branch-per-ticket' });
  p.write('src/app.js', 'half done\n');
  const before = p.ticket();
  expect([p.ct2('put-back', '001').code, p.stateOf()]).toEqual([0, 'backlog']);
  expect(without(p.ticket(), 'status', 'updated')).toBe(without(before, 'status', 'updated'));
  expect(p.exists('.ct2/.meta/001.started')).toBe(false);

  expect([p.ct2('pickup').code, p.ct2('git-start', '001').stdout]).toEqual([0, 'feat/retry-uploads\n']);
  expect(p.read('src/app.js')).toBe('half done\n');
});

test.each([
  [2, 'rejected', 'ct2-forge'],
  [1, 'escalated', 'ct2-helm'],
])('with %i rounds, send-back takes a stuck review to %s and tells %s why', async (rounds, state, mailbox) => {
  const p = await projectAt('in-review');
  p.set('max_review_rounds', rounds);
  p.reviews('rejected', 'maybe');
  expect(p.ct2('reconcile', '001', '0')).toMatchObject({ code: 2, stderr: expect.stringContaining('send-back') });
  expect([p.ct2('send-back', '001', '--reason=It lacks a migration.').code, p.stateOf()]).toEqual([0, state]);
  expect(p.messages(mailbox)).toEqual([expect.stringContaining('It lacks a migration.')]);
  expect([p.exists('.ct2/.meta/001.in-review'), p.ct2('verify').code]).toEqual([false, 0]);
});

test.each([
  ['backlog', ['put-back', '001'], 1],
  ['done', ['send-back', '001', '--reason=No'], 1],
  ['in-review', ['send-back', '001'], 2],
  ['in-review', ['send-back', '001', '--reason= '], 2],
  ['backlog', ['revise', '--from=escalated', '001'], 1],
  ['in-progress', ['revise', '--from=in-progress', '001'], 1],
  ['done', ['revise', '--from=done', '001'], 1],
])('on a ticket in %s, %j exits %i and changes nothing', async (stage, args, exit) => {
  const p = await projectAt(stage);
  const before = p.contents();
  expect([p.ct2(...args).code, p.contents()]).toEqual([exit, before]);
});

test.each([
  ['backlog', ['001-sealed.md']],
  ['rejected', ['001-cc-r0.md', '001-cx-r0.md', '001-sealed.md', 'plans/001-r0.md', 'submissions/001-r0.json']],
])('revise --from=%s gives back the draft, archives its records only, and it seals again', async (stage, records) => {
  const text = `${draftText()}\n## Notes\nstatus: 429\nverdict: unclear\n`;
  const p = await (await projectAt(stage, { text })).add('backlog', { id: '0011' });
  expect([p.ct2('revise', `--from=${stage}`, '001').code, p.stateOf()]).toEqual([0, 'draft']);
  expect(without(p.ticket(), 'updated')).toBe(without(text, 'updated'));

  const archive = p.contents(`.ct2/reviews/.archive/${p.list('.ct2/reviews/.archive')[0]}`);
  expect(
    Object.keys(archive)
      .filter((name) => archive[name] !== null)
      .sort(),
  ).toEqual(records);
  expect([p.ct2('seal', '001').code, p.ct2('verify', '--strict-sealed-baseline').code]).toEqual([0, 0]);
});

test('revising one of two tickets that share an id does not take the records of the other', async () => {
  const p = await projectAt('done');
  p.write('.ct2/backlog/001-twin.md', draftText().replace('status: draft', 'status: backlog'));
  const before = p.contents();
  expect(p.ct2('revise', '--from=backlog', '001-twin').stderr).toContain('also used by done/001-ticket.md');
  expect(p.contents()).toEqual(before);
});
