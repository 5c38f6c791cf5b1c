// A criterion goes from failing to proven to stale, and a submit on broken code is refused.
import { expect } from 'vitest';
import { journey } from '../support/workbench/journey.mjs';
import { Folder, GREET_CHECK, GREET_FIXED, greeter } from './support.mjs';

const TICKET = '.ct2/in-progress/001-greet-by-name.md';
const SLOW_CHECK = 'test ! -f ../../slow || { touch ../../started; sleep 600; }';
let project;
const test = journey((scratch) => {
  // The project is one folder of its repository, and the checks' own files lie outside both.
  const repository = greeter(scratch);
  project = new Folder(repository.path('app'));
  repository.git('mv', 'greet.js', 'app/');
  repository.commit('Move the code');
  project.ct2('init', '--git-strategy', 'none');
  const criteria = [
    '--criterion',
    'The greeting holds the name.',
    '--check',
    GREET_CHECK,
    '--criterion',
    'It loads quickly.',
    '--check',
    SLOW_CHECK,
  ];
  project.draft('Greet by name', ...criteria);
  project.ct2('seal', '001');
  return { folder: project.root, viewport: { width: 1600, height: 1000 } };
});

const gutterMarks = ({ page }) =>
  page
    .locator('.glyph-margin-widgets > div')
    .evaluateAll((marks) =>
      marks
        .flatMap(
          (mark) => /proof-(\w+)\.svg/.exec(decodeURIComponent(getComputedStyle(mark).backgroundImage))?.[1] ?? [],
        )
        .sort(),
    );
const testRow = ({ page }, text) => page.locator('.test-explorer .monaco-list-row').filter({ hasText: text });

async function showCriteria({ editor }, file) {
  await editor.open(file);
  await editor.goToLine(42);
}

async function editCode(workbench, text) {
  await workbench.editor.open('greet.js');
  await workbench.editor.replaceAll(text);
  await workbench.editor.save();
  await showCriteria(workbench, TICKET);
}

test('a check that passes before the work is flagged', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await showCriteria(workbench, TICKET.replace('in-progress', 'backlog'));
  await workbench.editor.clickLens('Run checks before starting');
  await workbench.notifications.waitFor('Criterion 2 passed before any work');
  await workbench.notifications.dismiss('Criterion 2 passed before any work');
  await workbench.editor.lens('passed before the work').first().waitFor();
  for (const step of [['pickup'], ['plan', '001']]) project.ct2(...step);
});

test('failing: the lens and the gutter say so, and the output is there', async ({ workbench }) => {
  const { editor } = workbench;
  await showCriteria(workbench, TICKET);
  await editor.lens(/Fails · just now · [\d.]+ m?s/).waitFor();
  await expect.poll(() => gutterMarks(workbench)).toEqual(['failing', 'proven']);
  await editor.clickLens('Show output', { above: 'holds the name' });
  await editor.waitForActive('001 AC1.log');
  await expect.poll(() => editor.text()).toContain("'Hello' == 'Hello, Ana'");
  await workbench.palette.run('View: Close Editor');
});

test('fixed, then proven and ticked by the run', async ({ workbench }) => {
  await editCode(workbench, GREET_FIXED);
  await workbench.editor.clickLens('Run all checks');
  await workbench.editor.lens('Passes ·').nth(1).waitFor();
  await expect.poll(() => gutterMarks(workbench)).toEqual(['proven', 'proven']);
  await (await workbench.board('sidebar')).card('001').getByText('Ready to submit').waitFor({ state: 'attached' });
  await workbench.statusBar.item('001 · 2/2').waitFor();
});

test('a change elsewhere in the repository makes it stale, until that is undone', async ({ workbench }) => {
  project.write('../common.js', '');
  await workbench.statusBar.item('2 to run again').waitFor();
  project.git('clean', '--force', '../common.js');
  await workbench.editor.lens('Passes ·').nth(1).waitFor();
});

test('an edit makes it stale on its lens and in the status bar, and shows what changed', async ({ workbench }) => {
  const { editor } = workbench;
  await editCode(workbench, GREET_FIXED.replace('Hello', 'Howdy'));
  await editor.lens('Needs another run: 1 file changed').first().waitFor();
  await workbench.statusBar.item('2 to run again').waitFor();
  await expect.poll(() => gutterMarks(workbench)).toEqual(['stale', 'stale']);
  await workbench.screenshot('proof-stale');

  await editor.clickLens('Show what changed', { above: 'holds the name' });
  await editor.waitForActive('Changed since criterion 1');
  await workbench.page.locator('.multiDiffEntry .view-line', { hasText: 'Howdy' }).first().waitFor();
  await workbench.palette.run('View: Close Editor');
});

test('the submit is refused, ticks and all', async ({ workbench }) => {
  const board = await workbench.board('sidebar');
  await board.drag('001', 'in-review');
  await board.root.locator('[data-refusal="001"]').getByText('Criterion 1 fails its check').waitFor();
  expect(project.read(TICKET)).not.toContain('- [ ]');
});

test('the Test Explorer runs criteria, and runs them again on save', async ({ workbench }) => {
  await workbench.palette.run('Testing: Focus on Test Explorer View');
  await workbench.palette.run('Test: Run All Tests');
  await expect.poll(() => testRow(workbench, '001 Greet').getAttribute('aria-label')).toContain('Failed');

  await workbench.palette.run('Test: Start Continuous Run');
  await workbench.editor.open('greet.js');
  await workbench.editor.replaceAll(GREET_FIXED);
  await workbench.editor.save();
  await expect.poll(() => testRow(workbench, '001 Greet').getAttribute('aria-label')).toContain('Passed');
  await workbench.screenshot('test-explorer');
  await workbench.palette.run('Test: Stop Continuous Run');
});

test('cancelling a run ends its check and records nothing for it', async ({ workbench }) => {
  const runsOfAc2 = () => project.read('.ct2/evidence/claims.jsonl').split('"ac": "2"').length;
  const before = runsOfAc2();
  project.write('../../slow', '');
  await workbench.palette.run('Test: Run All Tests');
  await expect.poll(() => project.list('../..')).toContain('started');
  await workbench.palette.run('Test: Cancel Test Run');
  await showCriteria(workbench, TICKET);
  await workbench.editor.lens('Passes ·').nth(1).waitFor();
  expect(runsOfAc2()).toBe(before);
});
