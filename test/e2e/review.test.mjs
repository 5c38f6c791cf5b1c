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

async function startReview(workbench) {
  await workbench.activityBar.open('CT2');
  await (await workbench.board('sidebar')).press('001', 'Review');
  await diffLine(workbench, 'module.exports').waitFor();
}

// The rows shift while the review loads, and the view's buttons do not.
const verdict = (workbench, name) => workbench.sidebar.button(name).click();

test('the snapshot opens in the multi-file diff, beside what a reviewer needs', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await (await workbench.board('sidebar')).card('001', 'in-review').waitFor();
  await startReview(workbench);
  await diffLine(workbench, '${name}').waitFor();
  for (const text of [
    'The greeting holds',
    'fails without the change',
    'ticked without a check',
    'Files that the ticket does not name',
    'Changed or deleted tests',
    'Open the plan',
  ]) {
    await row(workbench, text).waitFor();
  }
  project.git('checkout', 'greet.js');
});

test('the diff, a line comment and a grade survive a reload', async ({ workbench }) => {
  const { page } = workbench;
  await diffLine(workbench, '${name}').click();
  await page.locator('.editor.modified .comment-range-glyph.line-hover').first().click();
  await page.locator('.comment-form .monaco-editor.focused').waitFor();
  await page.keyboard.insertText(BLOCKER);
  await page.getByRole('button', { name: 'Add as Blocking' }).click();
  await comment(workbench).waitFor();
  await row(workbench, BLOCKER).waitFor();
  await clickHoverButton(row(workbench, 'It sounds friendly'), 'Fail');
  await row(workbench, '1 of 2 graded').waitFor();
  await workbench.screenshot('review');

  await workbench.reload();
  await diffLine(workbench, '${name}').waitFor();
  await workbench.activityBar.open('Ticket Review');
  await row(workbench, '1 of 2 graded').waitFor();
  await row(workbench, BLOCKER).click();
  await comment(workbench).waitFor();
  await workbench.palette.run('View: Close All Editors');
});

test('a rejection is one valid review, and sends the ticket back at once', async ({ workbench }) => {
  await verdict(workbench, 'Request Changes in Review');
  await workbench.dialog.choose('Request Changes');
  await (await workbench.board('sidebar')).card('001', 'backlog').getByText(BLOCKER).waitFor();
  expect(project.read('.ct2/reviews/001-cc-r0.md')).toContain(`### [BLOCKING] ${BLOCKER}\nfile: greet.js\nline: 1`);
});

test('in rework the finding is on its line, and the checklist fills the plan', async ({ workbench }) => {
  await (await workbench.board('sidebar')).press('001', 'Start');
  await workbench.activityBar.open('Ticket Review');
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

test('the next review opens on what changed since, and the history tells it all', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await (await workbench.board('sidebar')).press('001', 'Submit');
  await startReview(workbench);
  await workbench.editor.waitForActive('changes since the last review (1 file');
  await verdict(workbench, 'Approve Review');
  await workbench.dialog.choose('Give Both Reviews');
  await (await (await workbench.board('sidebar')).showDone()).card('001', 'done').getByText('Proven').waitFor();
  await workbench.palette.more('Show Ticket History');
  for (const text of ['Done', 'approved it', 'Started again', 'asked for changes'])
    await row(workbench, text).waitFor();
  await workbench.screenshot('history');
  await workbench.palette.run('CT2: Hide Ticket History');
});

test('a regression marks the card, and Fix Regression starts the follow-up', async ({ workbench }) => {
  project.git('switch', 'main');
  project.git('merge', '-');
  project.write('greet.js', 'module.exports = () => "Hi";\n');
  project.git('-c', 'user.name=Test User', '-c', 'user.email=test@example.com', 'commit', '-am', 'Say hi');
  await workbench.palette.more('Recheck Landed Tickets');
  const board = await workbench.board('sidebar');
  await board.card('001', 'done').getByText('Regressed').waitFor();
  await board.press('001', 'Fix Regression');
  await workbench.dialog.choose('Myself');
  await board.card('002', 'in-progress').getByText('Restore 001').waitFor();
  await workbench.screenshot('regression');
});
