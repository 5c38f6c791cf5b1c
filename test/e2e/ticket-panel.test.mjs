// The sidebar, the cards and the ticket panel, on the demo and with a user's own settings.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { addDemoAgent, makeDemo } from '../../scripts/demo.mjs';
import { DemoProject } from '../../scripts/demo/project.mjs';
import { journey } from '../support/workbench/journey.mjs';
import { violationsIn } from '../support/workbench/axe.mjs';

let project;
const test = journey((scratch) => {
  project = new DemoProject(addDemoAgent(makeDemo(scratch), { pauseMs: 400 }));
  return {
    folder: project.folder,
    usual: true,
    viewport: { width: 1280, height: 720 },
    settings: { 'ct2.openBoardOnStartup': true },
  };
});

const DRAFT = '.ct2/draft/011-recurring-expenses.md';
const SLOW = { timeout: 120_000 };
const shown = (id) => JSON.parse(project.ct2('show', id, '--json'));

test('it opens on the board, and the sidebar shows most tickets whole', async ({ workbench }) => {
  await (await workbench.board('editor')).card('001').getByText('Proven').waitFor();
  const board = await workbench.board('sidebar');
  await board.card('006').getByText('"Small debts are settled too" fails').waitFor();
  const whole = await board.root
    .locator('[data-ticket]')
    .evaluateAll((rows) =>
      rows.filter((row) => row.getBoundingClientRect().bottom <= innerHeight).map((row) => row.dataset.ticket),
    );
  expect(whole).toEqual(['003', '006', '005', '004', '007', '009', '008', '011', '010']);
  await workbench.screenshot('demo-board');
});

test('the palette lists under thirty commands', async ({ workbench }) => {
  await workbench.palette.search('>CT2: ');
  await workbench.quickInput.item('CT2: ').waitFor();
  const count = Number(await workbench.quickInput.rows.first().getAttribute('aria-setsize'));
  await workbench.quickInput.cancel();
  expect(count).toBeGreaterThan(10);
  expect(count).toBeLessThan(30);
});

test('search reads bodies, criteria and paths, and looks into a closed lane', async ({ workbench }) => {
  const board = await workbench.board('sidebar');
  const found = () => board.root.locator('[data-ticket]').evaluateAll((rows) => rows.map((row) => row.dataset.ticket));
  for (const [text, ids] of [
    ['Switzerland', ['003']],
    ['src/weights', ['009']],
    ['less their shares', ['002']],
  ]) {
    await board.root.getByPlaceholder('Search').last().fill(text);
    await expect.poll(found).toEqual(ids);
  }
  await board.root.getByRole('button', { name: 'Clear' }).click();
});

test('a drag and a key reorder the backlog, and pickup follows', async ({ workbench }) => {
  const board = await workbench.board('sidebar');
  const next = () => /backlog \(3\)\n {2}(\d+)/.exec(project.ct2('status'))[1];
  await board.dragAbove('009', '007');
  await expect.poll(() => board.ids('backlog')).toEqual(['004', '009', '007', '008']);
  expect(next()).toBe('009');
  await workbench.notifications.toast('009 went from low to critical priority').waitFor();
  await board.card('009').press('Shift+ArrowDown');
  await expect.poll(() => board.ids('backlog')).toEqual(['004', '007', '009', '008']);
  expect(next()).toBe('007');
});

test('a draft is a form, whose edits change only their own lines', async ({ workbench }) => {
  const before = project.read(DRAFT);
  await (await workbench.board('sidebar')).card('011').click({ position: { x: 80, y: 10 } });
  const panel = await workbench.ticket('011');
  await panel.getByText('Name at least one thing that the work must keep').waitFor();
  await workbench.screenshot('draft-form');
  expect(await violationsIn(await workbench.webview('[data-ticket-panel]'))).toEqual([]);

  await panel.getByLabel('Criterion 1', { exact: true }).fill('Rent counts once a month.');
  await panel.getByLabel('Check of criterion 1').fill('test -f src/recurring.js');
  await expect.poll(() => project.read(DRAFT)).toContain('- AC1: `test -f src/recurring.js`');
  expect(project.read(DRAFT).split('\n\n## Verification')[0].trim()).toBe(
    before.replace('[ ] TBD', '[ ] Rent counts once a month.').trim(),
  );
  await panel.getByRole('button', { name: 'Try This Check' }).click();
  await panel.getByText('It fails now, as it should').waitFor();
});

test("typing survives a reload, and never overwrites somebody else's edit", async ({ workbench }) => {
  let panel = await workbench.ticket('011');
  // A check with a backtick cannot be saved, so it stays typed while the file changes.
  await panel.getByLabel('Check of criterion 1').fill('test -f `x`');
  await panel.getByText('A check is one line with no backtick').waitFor();
  await panel.getByRole('textbox', { name: 'Constraints' }).fill('Keep single expenses as they are.');
  await workbench.reload();
  panel = await workbench.ticket('011');
  await expect.poll(() => project.read(DRAFT)).toContain('- Keep single expenses as they are.');
  expect(await panel.getByLabel('Check of criterion 1').inputValue()).toBe('test -f `x`');

  project.write(DRAFT, project.read(DRAFT).replace('once a month', 'every month'));
  await panel.getByLabel('Check of criterion 1').fill('test -e src/recurring.js');
  await panel.getByText('Somebody else has changed the criteria of 011').waitFor();
  expect(project.read(DRAFT)).toContain('every month');
  await panel.getByRole('button', { name: 'Take Theirs' }).click();
  expect(await panel.getByLabel('Criterion 1', { exact: true }).inputValue()).toBe('Rent counts every month.');
});

test('labels filter, several drafts are sealed at once, and a draft is deleted with no reason', async ({
  workbench,
}) => {
  const board = await workbench.board('sidebar');
  await (await workbench.ticket('011')).getByRole('textbox', { name: 'Labels' }).fill('rent, later');
  await board.root.getByRole('button', { name: 'Filters' }).click();
  await board.root.getByRole('button', { name: 'rent' }).click();
  await expect.poll(() => board.ids('draft')).toEqual(['011']);
  await board.root.getByRole('button', { name: 'Clear' }).click();
  await board.root.getByRole('button', { name: 'Filters' }).click();

  for (const id of ['010', '011'])
    await board.card(id).click({ modifiers: ['ControlOrMeta'], position: { x: 80, y: 10 } });
  await board.root.getByRole('button', { name: 'Seal 2' }).click();
  await board.card('011', 'backlog').waitFor();
  expect(shown('010').state).toBe('backlog');

  project.ct2('new', 'A passing thought');
  await board.card('012').press('Delete');
  await workbench.notifications.waitFor('Draft 012 is deleted.');
  expect(fs.readdirSync(path.join(project.folder, '.ct2/draft'))).toEqual([]);
});

test('editing a sealed ticket is one action, and its checks stay with their criteria', async ({ workbench }) => {
  await (await workbench.board('sidebar')).card('010').press('Enter');
  const panel = await workbench.ticket('010');
  await panel.getByRole('button', { name: 'Edit', exact: true }).click();
  await panel.getByRole('button', { name: 'Remove criterion 1' }).click();
  await panel.getByRole('textbox', { name: 'Labels' }).fill('mine');
  project.ct2('edit', '010', '--label', 'theirs');
  await panel.locator('header').getByText('theirs').waitFor();
  await panel.getByRole('button', { name: 'Save and Seal Again' }).click();
  await panel.getByRole('button', { name: 'Keep Mine' }).click();
  await panel.getByRole('button', { name: 'Save and Seal Again' }).click();
  await panel.getByRole('button', { name: 'Start', exact: true }).waitFor();
  expect(shown('010')).toMatchObject({
    state: 'backlog',
    blockers: [],
    proof: [{ text: 'Amounts with a point are read as before.', commands: ['node test/money.test.js'] }],
  });
  expect(project.read('.ct2/backlog/010-decimal-comma.md')).toContain('labels:\n  - mine\n');
  for (const id of ['010', '011']) project.ct2('drop', id, '--reason', 'The demo agent has no script for it.');
});

test('the scripted agent builds three at once, is watched live, and its shortcut is caught', async ({ workbench }) => {
  const board = await workbench.board('sidebar');
  await board.open('009');
  const panel = await workbench.ticket('009');
  await workbench.palette.run('CT2: Run Agents on the Whole Backlog');
  await expect.poll(() => board.ids('in-progress'), SLOW).toEqual(['004', '006', '007', '009']);
  await panel.locator('[data-activity]').getByText('I am the scripted demo agent').first().waitFor(SLOW);
  await panel.locator('[data-changes]').getByText('src/weights.js').waitFor(SLOW);
  await panel.locator('[data-question]').getByText('CT2 caught my shortcut').waitFor(SLOW);
  await board.card('009').getByText('Waiting for you').waitFor();
  await workbench.screenshot('ticket-panel');
  expect(await violationsIn(await workbench.webview('[data-ticket-panel]'))).toEqual([]);

  await panel.getByLabel('Message to the agent').fill('Write a real test.');
  await panel.getByLabel('Message to the agent').press('Enter');
  await panel.getByText('fails without the change, passes with it').waitFor(SLOW);
  await panel.getByRole('button', { name: 'Land' }).waitFor(SLOW);
  await expect
    .poll(() => ['004', '007', '009'].map((id) => shown(id).assurance?.level), SLOW)
    .toEqual(['proven', 'proven', 'proven']);
  await workbench.screenshot('ticket-done');
  await panel.getByRole('button', { name: 'src/weights.js' }).click();
  await workbench.editor.waitForActive('weights.js (changes of 009)');
  project.ct2('stop');
});
