import { expect, test } from 'vitest';
import { pickup } from '../../../src/core/lifecycle/pickup';
import { reconcile } from '../../../src/core/lifecycle/reconcile';
import { submit } from '../../../src/core/lifecycle/submit';
import { projectAt } from '../../support/scratch-project.mjs';
import { draftText } from '../../support/ticket-text.mjs';

const failedChecks = (p) =>
  submit(p.ledger, '001').then(
    () => [],
    ({ problems }) => problems.map(({ code }) => code),
  );

test.each([
  ['an open indented criterion blocks', '  - [ ] A nested criterion.\n', ['acceptance_criteria_checked']],
  ['a criterion that is commented out does not block', '<!--\n- [ ] A dropped criterion.\n-->\n', []],
])('%s', async (_, extra, failed) => {
  expect(await failedChecks(await projectAt('ready', { text: draftText() + extra }))).toEqual(failed);
});

test.each([
  ['md', '## Rework Resolutions\n- timer  NEVER stops: it does now\n', []],
  ['json', '{"rework_resolutions": ["Timer never stops: it does now"]}', []],
  ['md', '## Files\n- Timer never stops\n', ['rework_resolutions']],
  ['md', '## Rework Resolutions\n<!-- Timer never stops -->\n', ['rework_resolutions']],
  ['txt', 'Timer never stops', ['plan_evidence', 'rework_resolutions']],
])('in rework, a .%s plan that holds %j fails %j', async (format, plan, failed) => {
  const p = await projectAt('in-review');
  p.reviews('rejected', 'rejected', { findings: '### [BLOCKING] Timer never stops\n\n### [WARNING] No jitter' });
  await reconcile(p.ledger, '001', 0);
  await pickup(p.ledger);
  p.write(`.ct2/plans/001-r1.${format}`, plan);
  expect(await failedChecks(p)).toEqual(failed);
});

test('an empty plan is a warning, and an empty exemption is none in either audit', async () => {
  const p = await projectAt('in-progress');
  p.editTicket('plan-exempt: null', 'plan-exempt:');
  expect([p.ct2('plan-audit').code, p.ct2('ticket-audit').code]).toEqual([1, 1]);
  p.write('.ct2/plans/001-r0.md', '');
  expect(p.ct2('plan-audit', '--json').json).toMatchObject({ complete: true, warning_count: 1 });
});

test('reviewers are shown an exemption from planning', async () => {
  const p = await projectAt('in-review');
  p.editTicket('plan-exempt: null', 'plan-exempt: one line');
  expect(p.ct2('show', '001', '--json').json.marks).toMatchObject([{ detail: expect.stringContaining('one line') }]);
});

test('the audit wants a branch only under branch-per-ticket', async () => {
  const p = await projectAt('ready');
  expect(p.ct2('ticket-audit').code).toBe(0);
  p.set('git_strategy', 'branch-per-ticket');
  expect(p.ct2('ticket-audit')).toMatchObject({ code: 1, stdout: expect.stringContaining('branch needs a value') });
});
