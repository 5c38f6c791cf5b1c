// From a spec in the terminal to sealed tickets, and the queue of what waits for a person.
import { expect } from 'vitest';
import { canvasSpec } from '../support/canvas-spec.mjs';
import { clickHoverButton } from '../support/workbench/hover.mjs';
import { journey } from '../support/workbench/journey.mjs';
import { greeter } from './support.mjs';

let project;
const test = journey((scratch) => {
  project = greeter(scratch);
  project.ct2('init', '--git-strategy', 'none');
  const spec = canvasSpec();
  spec.canvas.tickets[1].touched_files = [''];
  spec.canvas.scope[0].label = '<img src=x onerror=alert(1)>';
  project.write('../spec.json', JSON.stringify(spec));
  return { folder: project.root, viewport: { width: 1600, height: 1200 } };
});

const canvasOf = (workbench) => workbench.webview('[data-canvas="editor"] h1');
const button = (frame, name) => frame.getByRole('button', { name, exact: true });
const field = (frame, name) => frame.getByRole('textbox', { name, exact: true });
const row = ({ sidebar }, text) => sidebar.part.getByRole('treeitem').filter({ hasText: text }).first();
const badge = ({ activityBar }) => activityBar.entry('CT2').locator('.badge-content');
const pending = () => JSON.parse(project.ct2('decision', 'list', '--json')).decisions;

test('a canvas generated in the terminal needs you, and opens with all seven panels', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await workbench.board('sidebar');
  await workbench.terminal.open();
  await workbench.terminal.run('ct2-helm-canvas generate --spec ../spec.json; exit');
  await row(workbench, 'Export orders').waitFor();
  await badge(workbench).getByText('1').waitFor();

  await workbench.palette.run('CT2: Open Helm Canvas');
  const canvas = await canvasOf(workbench);
  expect(await canvas.locator('[data-panel]').count()).toBe(7);
  expect(await canvas.locator('img').count()).toBe(0);
  await canvas.getByRole('img', { name: 'Download button waits for 1 Export route' }).waitFor();
});

test('counts, overrides, open items and the seal gate follow each edit', async ({ workbench }) => {
  const canvas = await canvasOf(workbench);
  await canvas.locator('[data-proposal="2"]').getByText('Name the files or folders').waitFor();
  await field(canvas, 'Ticket 2, file 1').fill('src/page.js');
  await canvas.locator('[data-proposal="2"]').getByText('Ready to seal').waitFor();

  await button(canvas, 'That is right').click();
  await button(canvas, 'High').click();
  await button(canvas, 'Add criterion').click();
  await workbench.page.keyboard.type('A month with no orders gives only the header.');
  await canvas.locator('[data-count="Criteria"]').getByText('3').waitFor();
  await canvas.locator('[data-count="Open"]').getByText('1').waitFor();
  await canvas.getByText('Priority: medium → high').waitFor();
  await button(canvas, 'That is right').scrollIntoViewIfNeeded();
  await workbench.screenshot('canvas');
});

test('unconfirmed edits survive hiding, reloading and closing', async ({ workbench }) => {
  const isKept = async () =>
    expect(await field(await canvasOf(workbench), 'Criterion 3').inputValue()).toContain('only the header.');
  await workbench.editor.open('greet.js');
  await workbench.editor.tab('Canvas').click();
  await isKept();
  await field(await canvasOf(workbench), 'Note to helm').fill('Typed just before the reload');
  await workbench.reload();
  await isKept();
  expect(await field(await canvasOf(workbench), 'Note to helm').inputValue()).toBe('Typed just before the reload');
  await workbench.palette.run('View: Close All Editors');
  await row(workbench, 'Export orders').click();
  await isKept();
});

test('a deleted ticket takes its criteria along, and Undo brings both back', async ({ workbench }) => {
  const canvas = await canvasOf(workbench);
  await button(canvas, 'Delete ticket 2').click();
  await canvas.getByText('"Download button" is deleted, with 2 criteria.').waitFor();
  expect(await canvas.locator('[data-criterion]').count()).toBe(1);
  await button(canvas, 'Undo').click();
  await canvas.locator('[data-proposal="2"]').getByText('2 criteria').waitFor();
});

test('confirming a plan that could not be sealed warns first, and it can be reopened', async ({ workbench }) => {
  const canvas = await canvasOf(workbench);
  await field(canvas, 'Ticket 2, file 1').fill('');
  await canvas.getByRole('region', { name: 'Open items' }).getByText('Ticket 2: Name the files').waitFor();
  await button(canvas, 'Confirm').click();
  await canvas.getByRole('alert').getByText('One ticket could not be sealed yet').waitFor();
  await button(canvas, 'Confirm Anyway').click();
  await button(canvas, 'Create drafts').click();
  await canvas.getByText('Seal waits').waitFor();
  await button(canvas, 'Reopen').click();
  await canvas.locator('[data-stage="open"]').waitFor();
  await canvas.locator('[data-proposal="2"]').getByRole('button', { name: 'Add file' }).click();
  await field(canvas, 'Ticket 2, file 1').fill('src/page.js');
  await canvas.locator('[data-proposal="2"]').getByText('Ready to seal').waitFor();
});

test('confirm, drafts, and a seal that waits for the open item', async ({ workbench }) => {
  const canvas = await canvasOf(workbench);
  await button(canvas, 'Confirm').click();
  await button(canvas, 'Create drafts').click();
  const board = await workbench.board('sidebar');
  await board.card('002', 'draft').waitFor();
  await canvas.getByText('Seal waits').waitFor();
  expect(await button(canvas, 'Seal').isDisabled()).toBe(true);
  expect(await field(canvas, 'Criterion 1').isDisabled()).toBe(true);
  expect(await canvas.getByRole('alert').count()).toBe(0);
  await row(workbench, 'A confirmed plan').waitFor();
  await workbench.screenshot('canvas-confirmed');

  await button(canvas, 'Waive').click();
  await button(canvas, 'Seal').click();
  await canvas.locator('[data-stage="sealed"]').waitFor();
  await expect.poll(() => board.ids('backlog')).toEqual(['001', '002']);
  expect(project.list('.ct2/plans/canvas/sealed/001-export-orders')).toEqual(['001-export-orders-r0.canvas.html']);
  expect(project.read('.ct2/backlog/002-download-button.md')).toMatch(/priority: high[^]*only the header/);
});

test('the sealed canvas opens read-only from either ticket', async ({ workbench }) => {
  await workbench.palette.run('View: Close All Editors');
  await workbench.editor.open('.ct2/backlog/002-download-button.md');
  await workbench.editor.clickLens('Canvas');
  const canvas = await canvasOf(workbench);
  await canvas.locator('[data-stage="sealed"]').waitFor();
  expect(await field(canvas, 'Criterion 3').isDisabled()).toBe(true);
  await workbench.palette.run('View: Close All Editors');
});

test('a canvas starts from a sentence, and is told when a pasted token answers it first', async ({ workbench }) => {
  await workbench.palette.more('New Helm Canvas from a Sentence');
  await workbench.quickInput.answer('Greet returning visitors differently.', { prompt: 'In a sentence' });
  const canvas = await canvasOf(workbench);
  await canvas.locator('[data-proposal="1"]').getByText('Name at least one thing').waitFor();
  await field(canvas, 'Note to helm').fill('Typed in this window');

  const [{ id, nonce }] = pending();
  await workbench.palette.more('Paste Canvas Token');
  await workbench.quickInput.answer(
    `CT2-DECISION ${JSON.stringify({ decision: id, nonce, answer: { priority: 'low' } })}`,
    { prompt: 'CT2-DECISION' },
  );
  await canvas.getByRole('alert').getByText('your edits were not recorded').click();
  await canvas.getByRole('alert').getByText('Typed in this window').waitFor();

  await clickHoverButton(row(workbench, 'Greet returning'), 'Discard');
  await workbench.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Discard' }).click();
  await canvas.locator('[data-stage="expired"]').waitFor();
  await workbench.palette.run('View: Close All Editors');
});

test('a question opens as a panel with every option and its ticket', async ({ workbench }) => {
  const options = ['memory', 'redis', 'sqlite', 'a file'].flatMap((option) => ['--option', option]);
  const id = project
    .ct2('decision', 'ask', '--role', 'ct2-forge', '--ticket', '001', '--question', 'Where do rows wait?', ...options)
    .trim();
  await row(workbench, 'Where do rows wait?').click();
  await (await canvasOf(workbench)).getByRole('radio', { name: 'a file' }).check();
  await workbench.editor.open('greet.js');
  await workbench.editor.tab('Forge asks').click();
  const panel = await canvasOf(workbench);
  await panel.getByText('The first row names the columns.').waitFor();
  await workbench.screenshot('question');
  await button(panel, 'Answer').click();
  await row(workbench, 'Where do rows wait?').waitFor({ state: 'hidden' });
  expect(project.ct2('decision', 'wait', id)).toBe('a file\n');
});

test('a claimed blocked message can be read, and replying sends the clarification', async ({ workbench }) => {
  const message = project
    .ct2(
      'inbox',
      'send',
      'ct2-helm',
      '--from',
      'ct2-forge',
      '--type',
      'blocked',
      '--ticket',
      '001',
      '--subject',
      'Which month?',
    )
    .trim();
  project.ct2('inbox', 'claim', 'ct2-helm', message);
  await clickHoverButton(row(workbench, 'Which month?'), 'Reply');
  await workbench.quickInput.answer('The last whole one.', { prompt: 'Which month?' });
  await workbench.sidebar.part.getByText('Nothing needs you').waitFor();

  await workbench.palette.more('Show Mailboxes');
  await row(workbench, 'Re: Which month?').waitFor();
  await workbench.screenshot('mailboxes');
  await workbench.palette.run('CT2: Hide Mailboxes');
});

test('an overdue ticket is shown, and moves only when the user asks', async ({ workbench }) => {
  project.ct2('pickup');
  project.write('.ct2/.meta/001.started', '2020-01-01T00:00:00Z\n');
  await row(workbench, 'Overdue').waitFor();
  expect(project.list('.ct2/in-progress')).toHaveLength(1);
  await clickHoverButton(row(workbench, 'Overdue'), 'Apply Time Limits');
  await (await workbench.board('sidebar')).card('001', 'backlog').waitFor();
});
