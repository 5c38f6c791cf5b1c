// The demo project's board, with tickets in every state.
import fs from 'node:fs';
import { expect } from 'vitest';
import { makeDemo } from '../../scripts/demo.mjs';
import { journey } from '../support/workbench/journey.mjs';
import { Folder } from './support.mjs';

let project, before;
const test = journey((scratch) => {
  project = new Folder(makeDemo(scratch));
  before = project.contents();
  return { folder: project.root, viewport: { width: 1600, height: 1000 } };
});

test('every ticket is in its place, and opening wrote nothing', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await workbench.sidebar.resize(280);
  await workbench.palette.run('CT2: Open Board');
  const board = await workbench.board('editor');
  await board.card('001').getByText('Proven', { exact: true }).waitFor();
  await board.card('006').getByText('"Small debts are settled too" fails').waitFor();

  const columns = ['escalated', 'draft', 'backlog', 'in-progress', 'in-review', 'done'];
  expect(await Promise.all(columns.map((column) => board.ids(column)))).toEqual([
    ['003'],
    ['011', '010'],
    ['004', '007', '009', '008'],
    ['006'],
    ['005'],
    ['002', '001'],
  ]);
  await workbench.screenshot('board');
  expect(project.contents()).toEqual(before);
});

test('search narrows the board', async ({ workbench }) => {
  const board = await workbench.board('editor');
  await board.root.getByRole('textbox', { name: 'Search' }).fill('decimal comma');
  await expect.poll(() => board.root.locator('[data-ticket]').count()).toBe(1);
  await board.root.getByRole('button', { name: 'Clear' }).click();
  await board.card('001').waitFor();
});

test('a drop that cannot be is refused on the card', async ({ workbench }) => {
  const board = await workbench.board('editor');
  await board.drag('008', 'in-progress');
  await board.root.locator('[data-refusal="008"]').getByText('Waits for 006').waitFor();
  await workbench.screenshot('board-refusal');
  await board.root.getByRole('button', { name: 'Dismiss' }).click();
  expect(project.list('.ct2/in-progress')).toEqual(['006-settle-up.md']);
});

test('the keyboard seals', async ({ workbench }) => {
  const board = await workbench.board('editor');
  await board.card('010').press('Shift+ArrowRight');
  await board.card('010', 'backlog').waitFor();
  expect(await workbench.terminal.screen.isVisible()).toBe(false);
});

test("a card's menu puts it back", async ({ workbench }) => {
  const board = await workbench.board('editor');
  await workbench.contextMenu.open(board.card('006').getByText('List the payments'));
  expect(await workbench.contextMenu.labels()).not.toContain('Seal Ticket');
  await workbench.contextMenu.choose('Move to Backlog');
  await board.card('006', 'backlog').waitFor();
});

test('git is checked before the card moves', async ({ workbench }) => {
  const board = await workbench.board('editor');
  project.write('src/money.js', `${project.read('src/money.js')}// half a thought\n`);
  await board.drag('007', 'in-progress');
  expect(await workbench.dialog.text()).toContain('src/money.js');
  await workbench.dialog.choose('Cancel');
  expect(project.list('.ct2/in-progress')).toEqual([]);
  project.git('checkout', 'src/money.js');
});

test('sending back keeps the reason as text', async ({ workbench }) => {
  const board = await workbench.board('editor');
  const reason = 'Print ${workspaceFolder} and $(date) as "text".';
  await board.drag('005', 'backlog');
  await workbench.quickInput.answer(reason, { prompt: 'What has to change?' });
  await board.card('005', 'backlog').waitFor();
  expect(JSON.parse(project.ct2('inbox', 'list', 'ct2-forge', '--json')).messages.at(-1).body).toBe(reason);
});

test('revising shows what it archives first', async ({ workbench }) => {
  const board = await workbench.board('editor');
  await board.drag('003', 'draft');
  expect(await workbench.dialog.text()).toContain('003-sealed.md');
  await workbench.dialog.choose('Revise');
  await board.card('003', 'draft').waitFor();
  await board.column('escalated').waitFor({ state: 'hidden' });
});

test('ct2 in the terminal moves cards, and markup in a title stays text', async ({ workbench }) => {
  const board = await workbench.board('editor');
  await workbench.terminal.open();
  await workbench.terminal.run("ct2 new '<img src=x onerror=alert(1)>' && ct2-pickup --ticket 009");
  await board.card('009', 'in-progress').waitFor();
  await board.card('012', 'draft').getByText('<img src=x onerror=alert(1)>').waitFor();
  expect(await board.root.locator('img').count()).toBe(0);
});

test('a broken ticket is a card and a problem, until it is gone', async ({ workbench }) => {
  const board = await workbench.board('editor');
  project.write('.ct2/draft/013-merged.md', '---\nid: "013"\n<<<<<<< HEAD\n---\n');
  await board.card('013', 'draft').getByText('merge conflict').waitFor();
  await workbench.problems.open();
  await workbench.problems.row('merge conflict').waitFor();
  await workbench.screenshot('board-broken');

  fs.rmSync(project.path('.ct2/draft/013-merged.md'));
  await board.card('013').waitFor({ state: 'hidden' });
  await workbench.problems.row('merge conflict').waitFor({ state: 'hidden' });
});

test('a selection becomes a ticket, and a lens binds its criterion', async ({ workbench }) => {
  const { editor, palette, quickInput } = workbench;
  await editor.open('src/money.js');
  await editor.goToLine(2);
  await workbench.page.keyboard.press('Shift+End');
  await palette.run('CT2: New Ticket from Selection');
  await quickInput.answer('Round half to even', { prompt: 'What should change?' });
  await (await workbench.ticket('013')).getByRole('button', { name: 'Open as Markdown' }).click();
  await editor.waitForActive('013-round-half-to-even.md');
  const text = project.read('.ct2/draft/013-round-half-to-even.md');
  expect(text).toContain('touched-files:\n  - src/money.js\n');
  expect(text).toContain(
    `line 2 of the first touched file:\n\n  \`\`\`javascript\n  ${project.read('src/money.js').split('\n')[1]}\n`,
  );

  await editor.replaceLine(text.split('\n').indexOf('- [ ] ') + 1, '- [ ] Half a cent rounds to even.');
  await editor.clickLens('Add one');
  await quickInput.pick('npm test');
  await quickInput.answer('npm test -- money', { prompt: 'fails until' });
  await editor.lens('Check: npm test -- money').waitFor();
  await workbench.screenshot('authoring');
  await editor.save();
});

test('a push that fails is said aloud, and the submit goes on', async ({ workbench }) => {
  project.git('remote', 'add', 'origin', project.path('../nowhere.git'));
  project.ct2('put-back', '009');
  for (const step of ['pickup --ticket 006', 'git-start 006']) project.ct2(...step.split(' '));
  project.write('src/settle.js', project.read('src/settle.js').replace('amount > 100', 'amount > 0'));
  project.commit('Settle small debts too');
  project.ct2('tick', '006', '2');
  await workbench.statusBar.item('006 · 2/2').waitFor();

  await (await workbench.board('sidebar')).press('006', 'Submit');
  await workbench.dialog.choose('Push and Submit');
  await workbench.notifications.waitFor('Nothing was pushed');
  await expect.poll(() => project.list('.ct2/in-review')).toEqual(['006-settle-up.md']);
  project.ct2('pickup', '--ticket', '009');
});

test('typing survives a move by another process', async ({ workbench }) => {
  const { editor } = workbench;
  await editor.open('.ct2/in-progress/009-weighted-shares.md');
  await editor.replaceLine(3, 'title: "Typed just now"');
  project.ct2('put-back', '009');
  await workbench.notifications.waitFor('moved to backlog while you were typing');
  expect(await editor.text()).toContain('Typed just now');
  expect(project.list('.ct2/in-progress')).toEqual([]);

  await editor.save();
  await (await workbench.board('sidebar')).card('009', 'in-progress').getByText('Duplicate id').waitFor();
  expect(project.read('.ct2/in-progress/009-weighted-shares.md')).toContain('Typed just now');
});

test('Open Board after a reload makes no second tab', async ({ workbench }) => {
  await workbench.reload();
  await workbench.palette.run('CT2: Open Board');
  await workbench.board('editor');
  await expect.poll(() => workbench.editor.tab('CT2 Board').count()).toBe(1);
});

test('a deleted ledger gives way to the welcome view, and comes back', async ({ workbench }) => {
  fs.renameSync(project.path('.ct2'), project.path('away'));
  await workbench.sidebar.button('Restore Deleted Tickets').waitFor();
  fs.renameSync(project.path('away'), project.path('.ct2'));
  await (await workbench.board('sidebar')).card('012', 'draft').waitFor();
});
