import { expect, test } from 'vitest';
import { LONG_AGO, project, projectAt } from '../../support/scratch-project.mjs';

test('status lists the backlog in the order of pickup, with dependants last', async () => {
  const p = await projectAt('backlog', { priority: 'low' });
  await p.add('backlog', { id: '002', priority: 'critical', fields: ['depends-on:', '  - 001'] });
  await p.add('backlog', { id: '003', priority: 'high' });
  expect(p.ct2('status').stdout.match(/\d+(?=-ticket)/g)).toEqual(['003', '001', '002']);
  expect(p.ct2('pickup', '--ticket=002')).toMatchObject({ code: 0, stderr: expect.stringContaining('Waits for 001') });
  expect(p.ct2('pickup', '--json').json.ticket).toBe('003-ticket.md');
});

test('a dependency that is done holds nothing up', async () => {
  const p = await projectAt('done');
  await p.add('in-progress', { id: '002', fields: ['depends-on:', '  - 001'] });
  expect(p.stateOf('002')).toBe('in-progress');
});

test('pickup names a ticket at the round cap, and makes a missing log folder', async () => {
  const p = await (await projectAt('rejected')).add('backlog', { id: '002' });
  p.editTicket('review-round: 0', 'review-round: 3');
  p.remove('.ct2/logs');
  expect(p.ct2('pickup', '--json').json).toMatchObject({ ticket: '002-ticket.md', skipped: [{ code: 'round_cap' }] });
  expect(p.read('.ct2/logs/ct2-forge.log')).toMatch(/^\[\S+Z\] pickup ticket=002 from=backlog\n$/);
});

test('status times work by its stamp, and shows a bounce', async () => {
  const p = await projectAt('in-progress');
  expect(p.ct2('status').stdout).not.toContain('overdue');
  p.write('.ct2/.meta/001.started', `${LONG_AGO}\n`);
  expect(p.ct2('status').stdout).toContain('overdue');
  p.ct2('duration-check');
  expect(p.ct2('status').stdout).toMatch(/backlog \(1\)\n.*Timed out once/);
});

test('the watchdog starts the clock of a review that has none', async () => {
  const p = await projectAt('in-review');
  p.remove('.ct2/.meta/001.in-review');
  expect(p.ct2('review-watchdog', '--json').json.escalations).toMatchObject([{ state: 'missing-review-stamp' }]);
  expect(p.exists('.ct2/.meta/001.in-review')).toBe(true);
});

test('status shortens a long list unless asked for all', async () => {
  const p = await project();
  for (let id = 100; id < 130; id++) await p.add('draft', { id: String(id) });
  const listed = (...flags) => p.ct2('status', ...flags).stdout.match(/-ticket\.md/g).length;
  expect([listed(), listed('--all')]).toEqual([10, 30]);
});
