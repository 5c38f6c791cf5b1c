// A rejection with a line comment, the rework, two approvals, and a regression afterwards.
import { expect } from 'vitest';
import { clickHoverButton } from '../support/workbench/hover.mjs';
import { journey } from '../support/workbench/journey.mjs';
import { GREET_CHECK, GREET_FIXED, greeter } from './support.mjs';

const BLOCKER = 'An empty name leaves a comma';
let project;
const test = journey((scratch) => {
  project = greeter(scratch);
  project.write('test/greet.test.js', '// Checks the greeting.\n');
  project.commit('Add a test');
  project.ct2('init');
  project.draft(
    'Greet by name',
    '--criterion',
    'The greeting holds the name.',
    '--check',
    GREET_CHECK,
    '--criterion',
    'It sounds friendly.',
  );
  for (const step of ['seal 001', 'pickup', 'git-start 001', 'plan 001']) project.ct2(...step.split(' '));
  project.write('greet.js', GREET_FIXED);
  project.git('rm', 'test/greet.test.js');
  project.commit('Greet by name');
  for (const step of ['tick 001 1 2', 'review-enter 001']) project.ct2(...step.split(' '));
  project.write('greet.js', '// Typed after submitting.\n');
  return { folder: project.root, viewport: { width: 1600, height: 1000 } };
});

const row = ({ sidebar }, text) => sidebar.part.getByRole('treeitem').filter({ hasText: text }).first();
const diffLine = ({ page }, text) =>
  page.locator('.multiDiffEntry .editor.modified .view-line', { hasText: text }).first();
const comment = ({ page }) => page.locator('.review-comment', { hasText: BLOCKER }).first();

async function startReview(workbench, side) {
  await workbench.palette.run('CT2: Review Ticket');
  await workbench.quickInput.pick('001');
  if (side) await workbench.quickInput.pick(side);
  await diffLine(workbench, 'module.exports').waitFor();
}

async function publish(workbench, verdict, summary) {
  // The rows shift while the review loads, and the view's buttons do not.
  await workbench.sidebar.part.getByRole('button', { name: `Publish Review: ${verdict}` }).click();
  await workbench.quickInput.answer(summary, { prompt: 'cannot be changed' });
}

async function reviewedByCc(workbench) {
  await workbench.notifications.waitFor('waits for a review from cx');
  await workbench.notifications.dismiss('waits for a review from cx');
}

test('the snapshot opens in the multi-file diff, beside what a reviewer needs', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await (await workbench.board('sidebar')).card('001', 'in-review').waitFor();
  await startReview(workbench, 'cc');
  await diffLine(workbench, '${name}').waitFor();
  for (const text of [
    'AC1 The greeting holds',
    'proven',
    'claimed, with no check',
    'Outside touched-files',
    'Changed or deleted tests',
    '001-r0.md',
  ]) {
    await row(workbench, text).waitFor();
  }
  project.git('checkout', 'greet.js');
});

test('a line comment and a grade survive a reload', async ({ workbench }) => {
  const { page } = workbench;
  await diffLine(workbench, '${name}').click();
  await page.locator('.editor.modified .comment-range-glyph.line-hover').first().click();
  await page.locator('.comment-form .monaco-editor.focused').waitFor();
  await page.keyboard.insertText(BLOCKER);
  await page.getByRole('button', { name: 'Add as Blocking' }).click();
  await comment(workbench).waitFor();
  await clickHoverButton(row(workbench, 'AC2'), 'Fail');
  await row(workbench, '1 of 2 graded').waitFor();
  await workbench.screenshot('review');

  await workbench.reload();
  await workbench.activityBar.open('Ticket Review');
  await row(workbench, '1 of 2 graded').waitFor();
  await row(workbench, BLOCKER).click();
  await comment(workbench).waitFor();
  await workbench.palette.run('View: Close All Editors');
});

test('the rejection is one valid sidecar, hidden from the second lens', async ({ workbench }) => {
  await publish(workbench, 'Reject', 'One case is missed.');
  await reviewedByCc(workbench);
  expect(project.read('.ct2/reviews/001-cc-r0.md')).toContain(`### [BLOCKING] ${BLOCKER}\nfile: greet.js\nline: 1`);

  await startReview(workbench);
  await workbench.sidebar.part.getByText('stays hidden').waitFor();
  expect(await workbench.page.getByText(BLOCKER).count()).toBe(0);
  await publish(workbench, 'Approve', 'Fine by me.');
  const card = (await workbench.board('sidebar')).card('001', 'backlog');
  await card.getByText('One reviewer').waitFor();
  await card.getByText(BLOCKER).waitFor();
});

test('in rework the finding is on its line, and the checklist fills the plan', async ({ workbench }) => {
  const board = await workbench.board('sidebar');
  await expect.poll(() => board.card('001').getAttribute('aria-busy')).not.toBe('true');
  await board.drag('001', 'in-progress');
  await row(workbench, BLOCKER).click();
  await workbench.editor.waitForActive('greet.js');
  await comment(workbench).waitFor();
  await workbench.screenshot('rework');
  await clickHoverButton(comment(workbench), 'Save as Lesson');
  await workbench.quickInput.answer('Try the empty string.', { prompt: 'next time' });
  await workbench.quickInput.pick('missing-regression-test');
  await expect.poll(() => project.ct2('lesson', 'digest', '--role', 'forge')).toContain('Try the empty string.');

  project.write('greet.js', "module.exports = (name) => (name ? `Hello, ${name}` : 'Hello');\n");
  project.commit('Greet nobody in particular');
  await row(workbench, BLOCKER).getByRole('checkbox').click();
  await workbench.quickInput.answer('It says hello alone.', { prompt: 'How did you resolve it?' });
  await workbench.sidebar.part.getByText('1 of 1 resolved').waitFor();
  expect(project.read('.ct2/plans/001-r1.md')).toMatch(
    new RegExp(`## Rework Resolutions\n.*\n- ${BLOCKER}: It says hello alone.`),
  );
});

test('two approvals finish it, and the history tells it all', async ({ workbench }) => {
  await workbench.palette.run('CT2: Submit Ticket');
  await (await workbench.board('sidebar')).card('001', 'in-review').waitFor();
  await startReview(workbench, 'cc');
  await publish(workbench, 'Approve', 'The comma is gone.');
  await reviewedByCc(workbench);
  await startReview(workbench);
  await publish(workbench, 'Approve', 'Tried an empty name.');
  await (await workbench.board('sidebar')).card('001', 'done').getByText('Proven', { exact: true }).waitFor();

  await workbench.palette.more('Show Ticket History');
  await workbench.quickInput.pick('001');
  for (const text of ['Done', 'approved round 1', 'Picked up for round 1', 'rejected round 0'])
    await row(workbench, text).waitFor();
  await workbench.screenshot('history');
  await workbench.palette.run('CT2: Hide Ticket History');
});

test('a regression marks the card, and Fix regression starts the follow-up', async ({ workbench }) => {
  project.git('switch', 'main');
  project.git('merge', '-');
  project.write('greet.js', 'module.exports = () => "Hi";\n');
  project.git('-c', 'user.name=Test User', '-c', 'user.email=test@example.com', 'commit', '-am', 'Say hi');
  await workbench.palette.more('Recheck Landed Tickets');
  const board = await workbench.board('sidebar');
  await board.card('001', 'done').getByText('AC1 regressed').waitFor();
  await board.card('001').getByRole('button', { name: 'Fix regression' }).click();
  await workbench.dialog.choose('Myself');
  await board.card('002', 'in-progress').getByText('Restore 001').waitFor();
  await board.card('001').getByText('AC1 regressed: see 002').waitFor();
  await workbench.screenshot('regression');
});
