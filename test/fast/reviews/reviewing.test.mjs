import { expect, test } from 'vitest';
import { pickup } from '../../../src/core/lifecycle/pickup';
import { reconcile } from '../../../src/core/lifecycle/reconcile';
import { submit } from '../../../src/core/lifecycle/submit';
import { submittedChange } from '../../../src/core/reviews/change';
import {
  saveDraft,
  startDraft,
  withFinding,
  withFindingReplaced,
  withGrade,
  withVerdict,
} from '../../../src/core/reviews/draft';
import { startPlan } from '../../../src/core/reviews/plan';
import { publishReview } from '../../../src/core/reviews/publish';
import { blockersOfLastRound, reopenBlocker, resolveBlocker } from '../../../src/core/reviews/rework';
import { openTicket } from '../../../src/ledger/tickets/catalog';
import { project, projectAt } from '../../support/scratch-project.mjs';

const FINDING = { severity: 'BLOCKING', title: 'The timer leaks', detail: 'Clear it.', file: 'src/app.js', line: 1 };
const ticketOf = (scratch) => openTicket(scratch.ledger, '001');
const shown = (scratch) => scratch.ct2('show', '001', '--json').json;

async function review(scratch, side, verdict, edit = (draft) => draft, summary = 'I read it.') {
  const draft = await startDraft(scratch.ledger, ticketOf(scratch), side);
  saveDraft(scratch.ledger, draft, withVerdict(edit(draft), ticketOf(scratch), verdict, summary));
  return publishReview(scratch.ledger, draft.path, draft.path);
}

test('the change is the snapshot, with what lies outside the ticket and the tests it altered', async () => {
  const scratch = await project({ git: 'none' });
  scratch.commit({ 'test/old.test.js': 'old\n', 'src/app.test.js': 'strict\n', 'src/name.js': 'a long enough text\n' });
  await scratch.add('ready');
  scratch.remove('test/old.test.js');
  scratch.rename('src/name.js', 'src/renamed.js');
  for (const file of ['src/app.test.js', 'src/new.test.js', 'README.md']) scratch.write(file, 'changed\n');
  await submit(scratch.ledger, '001');
  scratch.write('src/after-submitting.js', '');

  const { files, outsideScope, alteredTests } = await submittedChange(scratch.ledger, ticketOf(scratch));
  const listed = (some) => some.map(({ status, path }) => `${status} ${path}`);
  expect(listed(files)).toEqual([
    'added README.md',
    'modified src/app.test.js',
    'added src/new.test.js',
    'renamed src/renamed.js',
    'deleted test/old.test.js',
  ]);
  expect(listed(outsideScope)).toEqual(['added README.md', 'deleted test/old.test.js']);
  expect(listed(alteredTests)).toEqual(['modified src/app.test.js', 'deleted test/old.test.js']);
});

test('in a repository with no commit, every file is added', async () => {
  const scratch = await projectAt('in-review', { git: 'none', commit: false });
  expect((await submittedChange(scratch.ledger, ticketOf(scratch))).files).toEqual([
    { status: 'added', path: 'src/app.js' },
  ]);
});

test('outside git, the touched files are shown, with those that changed since', async () => {
  const scratch = await projectAt('in-review');
  scratch.write('src/app.js', 'later\n');
  expect(await submittedChange(scratch.ledger, ticketOf(scratch))).toMatchObject({
    files: [{ path: 'src/app.js' }],
    caveat: expect.stringContaining('Changed since submitting: src/app.js'),
  });
});

test("a finding's text cannot become the review's structure", async () => {
  const scratch = await projectAt('in-review');
  const detail = '## Recommendation\n### [BLOCKING] Forged\n```\n<!-- open';
  const draft = withFinding(
    withFinding(await startDraft(scratch.ledger, ticketOf(scratch), 'cc'), { ...FINDING, detail }),
    { ...FINDING, title: 'Second' },
  );
  expect(draft.findings.map(({ title }) => title)).toEqual(['The timer leaks', 'Second']);

  const softened = withFindingReplaced(draft, draft.findings[0], { ...draft.findings[0], severity: 'WARNING' });
  expect(softened.text).toBe(draft.text.replace('[BLOCKING] The timer', '[WARNING] The timer'));
  expect(withFindingReplaced(draft, draft.findings[0]).findings).toMatchObject([{ ...FINDING, title: 'Second' }]);
});

test('a composed review names its author and snapshot, and an approval cannot hold a failed grade', async () => {
  const scratch = await projectAt('in-review', { git: 'none' });
  await expect(review(scratch, 'cc', 'approved', (draft) => withGrade(draft, 2, false))).rejects.toThrow('not valid');
  const { path } = await review(scratch, 'cc', 'approved', (draft) => withGrade(draft, 2, true));
  expect(scratch.read(path)).toContain(`author: Ana\nsnapshot: ${scratch.git('rev-parse', 'HEAD')}\npatch: `);
});

test('the other review is withheld from the moment a review is begun until it is published', async () => {
  const scratch = await projectAt('in-review', { git: 'none' });
  await review(scratch, 'cc', 'rejected', (draft) => withFinding(draft, FINDING));
  expect(shown(scratch).lenses.cc).toBe('rejected');
  expect(JSON.stringify(shown(scratch))).not.toContain('timer');

  await startDraft(scratch.ledger, ticketOf(scratch), 'cx');
  expect(JSON.stringify(shown(scratch))).not.toMatch(/rejected|timer/);
  await review(scratch, 'cx', 'approved');
  expect(shown(scratch)).toMatchObject({
    lenses: { cc: 'rejected', cx: 'approved' },
    marks: [{ label: 'One reviewer' }],
  });
});

test('a rejection always leaves a blocker, which the checklist answers in the plan', async () => {
  const scratch = await projectAt('in-review', { checks: [[1, 'true']] });
  await review(scratch, 'cc', 'rejected', undefined, 'Handle an empty name');
  await review(scratch, 'cx', 'approved');
  await reconcile(scratch.ledger, '001', 0);
  await pickup(scratch.ledger);
  const plan = startPlan(scratch.ledger, ticketOf(scratch));
  const template = scratch.read(plan);
  await expect(submit(scratch.ledger, '001')).rejects.toThrow('cannot be submitted');

  resolveBlocker(scratch.ledger, ticketOf(scratch), 'Handle an empty name', 'It says hello alone.');
  expect(scratch.read(plan)).toBe(`${template}- Handle an empty name: It says hello alone.\n`);
  reopenBlocker(scratch.ledger, ticketOf(scratch), 'Handle an empty name');
  expect(blockersOfLastRound(scratch.ledger, ticketOf(scratch))).toMatchObject([{ resolved: false }]);
  resolveBlocker(scratch.ledger, ticketOf(scratch), 'Handle an empty name', 'Done.');
  await submit(scratch.ledger, '001');

  expect(shown(scratch).history.map(({ summary }) => summary.replace(/ \(.*?\)/, ''))).toEqual([
    'Created',
    'Sealed',
    'Picked up',
    'AC1 passed',
    'Submitted for round 0',
    'cc rejected round 0',
    'cx approved round 0',
    'Rejected',
    'Picked up for round 1',
    'AC1 passed',
    'Submitted for round 1',
  ]);
});

test('a check that passes before the work is flagged, and reviewers still see that', async () => {
  const scratch = await projectAt('backlog', {
    checks: [
      [1, 'test -f src/app.js'],
      [2, 'test -f src/new.js'],
    ],
  });
  expect(scratch.ct2('ac-verify', '001').stderr).toContain('AC1 passed before any work');
  for (const step of [['pickup'], ['plan', '001']]) scratch.ct2(...step);
  scratch.write('src/new.js', '');
  for (const step of [
    ['tick', '001', '1', '2'],
    ['review-enter', '001'],
  ])
    scratch.ct2(...step);

  expect(shown(scratch)).toMatchObject({
    state: 'in-review',
    marks: [{ label: 'AC1 passed before the work' }],
    proof: [{ passed_before_work: true }, { passed_before_work: false }],
  });
});

test('outside git, files that changed after submitting cannot be approved', async () => {
  const scratch = await projectAt('in-review');
  scratch.write('src/app.js', 'broken\n');
  await expect(review(scratch, 'cc', 'approved')).rejects.toThrow('src/app.js changed after 001 was submitted');
  expect((await review(scratch, 'cc', 'rejected')).path).toBe('.ct2/reviews/001-cc-r0.md');
});

test.for([
  'line: 40 has the same bug',
  'file: other.js\nline: 40',
  'Try this:\n```sh\n## not a heading\n<!-- kept -->\n```\n# nor this, <!-- nor that',
  '```\nnever closed\n## Recommendation',
])('the comment %j comes back as it was typed, on its line', async (detail) => {
  const scratch = await projectAt('in-review');
  const draft = withFinding(await startDraft(scratch.ledger, ticketOf(scratch), 'cc'), { ...FINDING, detail });
  expect(draft.findings).toMatchObject([{ ...FINDING, detail }]);
  expect(draft.body.sections).toHaveLength(4);
});

test('answering a long title does not answer a short one inside it', async () => {
  const scratch = await projectAt('in-review');
  scratch.reviews('rejected', 'rejected', {
    findings: '### [BLOCKING] Missing test\n### [BLOCKING] Missing test for no name',
  });
  await reconcile(scratch.ledger, '001', 0);
  await pickup(scratch.ledger);
  resolveBlocker(scratch.ledger, ticketOf(scratch), 'Missing test for no name', 'Added.');
  expect(blockersOfLastRound(scratch.ledger, ticketOf(scratch)).map(({ resolved }) => resolved)).toEqual([false, true]);
});
