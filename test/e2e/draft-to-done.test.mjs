// With no agent, a person takes a ticket from an empty folder to done.
import { expect } from 'vitest';
import { journey } from '../support/workbench/journey.mjs';
import { GREET_CHECK, GREET_FIXED, greeter } from './support.mjs';

const NAME = '001-greet-by-name.md';
let project;
const test = journey((scratch) => ({ folder: (project = greeter(scratch)).root }));

const filledIn = (text) =>
  text.replace(/touched-files:\n {2}- ?/, 'touched-files:\n  - greet.js').replace(
    /## Requirements[^]*/,
    `## Requirements
- Greet people by name.

## Constraints
- Use no dependency.

## Context
Visitors find the bare hello cold.

## Acceptance Criteria
- [ ] The greeting holds the name.
- [ ] The greeting sounds friendly.

## Verification
- AC1: \`${GREET_CHECK}\`
`,
  );

test('the welcome view sets up a ledger', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await workbench.sidebar.button('Set Up CT2').waitFor();
  expect(project.list('.')).toEqual(['.git', 'greet.js']);

  await workbench.sidebar.button('Set Up CT2').click();
  await workbench.quickInput.pick('A branch for each ticket');
  await (await workbench.board('sidebar')).root.getByText('There is no ticket yet').waitFor();
  expect(project.git('status', '--porcelain')).toBe('');
});

test('the search box adds a draft', async ({ workbench }) => {
  const board = await workbench.board('sidebar');
  await board.root.getByRole('textbox', { name: 'Search' }).fill('Greet by name');
  await board.root.getByRole('textbox', { name: 'Search' }).press('Enter');
  await board.card('001', 'draft').waitFor();
  await workbench.ticket('001');
  expect(project.list('.ct2/draft')).toEqual([NAME]);
});

test('a refused drag leaves the card, and each failed check opens its line', async ({ workbench }) => {
  const board = await workbench.board('sidebar');
  const whileOver = () => expect.poll(() => board.column('backlog').getAttribute('data-accepts')).toBe('no');
  await board.drag('001', 'backlog', { whileOver });
  await board.root
    .locator('[data-refusal="001"]')
    .getByRole('button', { name: /under Constraints/ })
    .click();

  await workbench.editor.waitForActive(NAME);
  const line = project.read(`.ct2/draft/${NAME}`).split('\n').indexOf('## Constraints') + 1;
  await expect.poll(() => workbench.editor.cursorLine()).toBe(line);
  expect(await board.ids('draft')).toEqual(['001']);
  await board.root.getByRole('button', { name: 'Dismiss' }).click();
});

test('the lens seals the unsaved draft, and the editor follows it', async ({ workbench }) => {
  await workbench.editor.replaceAll(filledIn(project.read(`.ct2/draft/${NAME}`)));
  await workbench.editor.goToLine(1);
  // A click is lost if the lenses are redrawn under it, as they are when what stopped the seal goes.
  await expect.poll(() => workbench.editor.lensTitles()).toEqual([expect.stringContaining('Seal'), 'Open panel']);
  await workbench.editor.clickLens('Seal');

  await (await workbench.board('sidebar')).card('001', 'backlog').waitFor();
  await expect.poll(() => workbench.editor.text()).toContain('status: backlog');
  await expect.poll(() => workbench.editor.tab(NAME).count()).toBe(1);
});

test('a drag picks it up, on a branch of its own', async ({ workbench }) => {
  const board = await workbench.board('sidebar');
  const whileOver = () => expect.poll(() => board.column('in-progress').getAttribute('data-accepts')).toBe('yes');
  await board.drag('001', 'in-progress', { whileOver });
  await board.card('001', 'in-progress').waitFor();
  await expect.poll(() => project.git('branch', '--show-current')).toBe('feat/greet-by-name');
  await workbench.statusBar.item('001 · 0/2').waitFor();
});

test('the lens starts the plan', async ({ workbench }) => {
  await workbench.editor.clickLens('Start plan');
  await workbench.editor.waitForActive('001-r0.md');
  expect(project.read('.ct2/plans/001-r0.md')).toContain('AC1: The greeting holds the name.');
});

test('a bound criterion is ticked only once its check passes', async ({ workbench }) => {
  const { editor } = workbench;
  const ticket = `.ct2/in-progress/${NAME}`;
  await editor.open(ticket);
  await editor.goToLine(42);
  await editor.clickLens(/^Tick/, { above: 'holds the name' });
  await workbench.terminal.waitFor('ERR_ASSERTION');
  await workbench.notifications.waitFor('Criterion 1 fails its check');
  await workbench.notifications.dismiss('Criterion 1 fails its check');
  expect(project.read(ticket)).toContain('- [ ] The greeting holds');

  project.write('greet.js', GREET_FIXED);
  project.commit('Greet by name');
  await editor.lens('Needs another run').waitFor();
  await editor.clickLens(/^Run$/, { above: 'holds the name' });
  await editor.lens('Passes ·').waitFor();
  await expect.poll(() => project.read(ticket)).toContain('- [x] The greeting holds');
});

test('an unbound criterion ticks freely and reads as claimed', async ({ workbench }) => {
  await workbench.editor.clickLens(/^Tick/, { above: 'sounds friendly' });
  await workbench.editor.lens('Ticked without a check').waitFor();
  await workbench.statusBar.item('001 · 2/2').waitFor();
  await workbench.screenshot('ticket-lenses');
});

test('its card submits it', async ({ workbench }) => {
  const board = await workbench.board('sidebar');
  await board.press('001', 'Submit');
  await board.card('001', 'in-review').waitFor();
});

test('a drop on done only opens the review, and two approvals finish it', async ({ workbench }) => {
  const { palette, dialog, sidebar } = workbench;
  await palette.run('CT2: Open Board');
  await (await workbench.board('editor')).drag('001', 'done');
  await workbench.editor.waitForActive('Review of 001');
  expect(project.read('.ct2/runtime/review-drafts/001-cc-r0.md')).toContain('author: Test User');
  expect(project.list('.ct2/in-review')).toEqual([NAME]);
  await sidebar.button('Approve Review').click();
  await dialog.choose('Correctness Only');
  await workbench.notifications.waitFor('waits for its quality review');

  await (await workbench.board('sidebar')).press('001', 'Review');
  await workbench.editor.waitForActive('Review of 001');
  await sidebar.button('Approve Review').click();
  await dialog.choose('Approve');
  await (await workbench.board('editor')).card('001', 'done').getByText('Proven, not landed, one reviewer').waitFor();
  expect(project.ct2('verify')).toContain('sound');
});
