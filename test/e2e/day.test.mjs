// A quick fix, an interruption, a landing and a lost ledger, all from the editor.
import fs from 'node:fs';
import { expect } from 'vitest';
import { journey } from '../support/workbench/journey.mjs';
import { GREET_CHECK, GREET_FIXED, greeter } from './support.mjs';

let project;
const test = journey((scratch) => {
  project = greeter(scratch);
  project.ct2('init');
  for (const [id, title] of [
    ['001', 'Greet in French'],
    ['002', 'Greet in Korean'],
  ]) {
    project.draft(title);
    project.ct2('seal', id);
  }
  project.write('greet.js', GREET_FIXED);
  return { folder: project.root };
});

const branch = () => project.git('branch', '--show-current');
const idle = (board, id) => expect.poll(() => board.card(id).getAttribute('aria-busy')).not.toBe('true');
const needsRow = (workbench, text) => workbench.sidebar.part.getByRole('treeitem', { name: text });

test('a quick fix goes to done with one confirmation', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await workbench.palette.run('CT2: Open Board');
  await (await workbench.board('editor')).card('001').waitFor();
  await workbench.palette.run('CT2: Quick Fix from Current Changes');
  await workbench.quickInput.answer('Greet by ${name}', { prompt: 'What does the change do?' });
  await workbench.quickInput.answer('nod --version', { prompt: 'shows that it works' });
  await workbench.page.getByText('That check fails').waitFor();
  await workbench.quickInput.answer(GREET_CHECK, { prompt: 'shows that it works' });
  await expect.poll(() => workbench.dialog.text()).toContain('Changed: greet.js');
  await workbench.screenshot('quick-fix');
  await workbench.dialog.choose('Approve');

  const card = (await workbench.board('editor')).card('003', 'done');
  for (const text of ['Greet by ${name}', 'Proven, not landed, self-reviewed'])
    await card.getByText(text, { exact: true }).waitFor();
  await workbench.notifications.dismiss('is done');
  await workbench.screenshot('not-landed');
});

test('its card follows the base branch, and lands it', async ({ workbench }) => {
  const card = (await workbench.board('editor')).card('003', 'done');
  project.git('switch', 'main');
  project.write('greet.js', 'Rewritten.\n');
  project.commit('Rewrite the greeting');
  await card.getByText('Conflicting').waitFor();
  await needsRow(workbench, 'conflicts with the base').waitFor();
  project.git('revert', '--no-edit', 'HEAD');

  await card.getByRole('button', { name: 'Land', exact: true }).click();
  await card.getByText('Proven, self-reviewed', { exact: true }).waitFor();
  await workbench.notifications.dismiss('003 has landed on main');
  await workbench.sidebar.part.getByText('Nothing needs you').waitFor();
  expect([branch(), project.read('greet.js')]).toEqual(['main', GREET_FIXED]);
});

test('a quick fix takes the files that are ticked, and Cancel hands them back', async ({ workbench }) => {
  project.write('greet.js', `${GREET_FIXED}// By name.\n`);
  project.write('notes.txt', 'Not for the commit.\n');
  await workbench.palette.run('CT2: Quick Fix from Current Changes');
  await workbench.quickInput.item('notes.txt').getByText('new to git').waitFor();
  await workbench.screenshot('quick-fix-files');
  await workbench.quickInput.input.press('Enter');
  await workbench.quickInput.answer('Explain the greeting', { prompt: 'What does the change do?' });
  await workbench.quickInput.answer(GREET_CHECK, { prompt: 'shows that it works' });
  await expect.poll(() => workbench.dialog.text()).toMatch(/Changed: greet.js\s+This writes/);
  await workbench.screenshot('quick-fix-cancel');
  await workbench.dialog.choose('Cancel');
  await workbench.notifications.dismiss('back in your folder');
  expect([branch(), project.git('status', '--porcelain')]).toEqual(['main', 'M greet.js\n?? notes.txt']);
  project.git('stash', '--include-untracked');
});

test('picking up offers to carry unrelated changes', async ({ workbench }) => {
  const board = await workbench.board('editor');
  project.write('french.js', 'Bonjour\n');
  await board.drag('001', 'in-progress');
  await expect.poll(() => workbench.dialog.text()).toContain('french.js');
  await workbench.dialog.choose('Carry Them');
  await expect.poll(branch).toBe('feat/greet-in-french');
  await board.card('001', 'in-progress').waitFor();
  await idle(board, '001');
});

test('a drop on the occupied slot parks its work, and the next pickup restores it', async ({ workbench }) => {
  const board = await workbench.board('editor');
  const whileOver = () => board.column('in-progress').getByText('Set 001 aside and start').waitFor();
  await board.drag('002', 'in-progress', { whileOver });
  await workbench.dialog.choose('Set Aside and Start');
  await board.card('001', 'backlog').waitFor();
  await board.card('002', 'in-progress').waitFor();
  await idle(board, '002');
  expect([branch(), project.git('status', '--porcelain')]).toEqual(['feat/greet-in-korean', '']);
  await workbench.screenshot('parked');

  await board.drag('001', 'in-progress');
  await workbench.dialog.choose('Set Aside and Start');
  await board.card('001', 'in-progress').waitFor();
  await idle(board, '001');
  expect([branch(), project.read('french.js')]).toEqual(['feat/greet-in-french', 'Bonjour\n']);
});

test("a card's menu gives it a worktree, and drops another with an undo", async ({ workbench }) => {
  const board = await workbench.board('editor');
  await workbench.contextMenu.open(board.card('001'));
  await workbench.contextMenu.choose('Work in a Worktree');

  await workbench.notifications.dismiss('The worktree of 001');
  expect([branch(), project.read('../greeter.worktrees/001-greet-in-french/french.js')]).toEqual(['main', 'Bonjour\n']);

  await workbench.contextMenu.open(board.card('002'));
  await workbench.contextMenu.choose('Drop Ticket');
  await workbench.quickInput.answer('Nobody asked.', { prompt: 'Why?' });
  await board.card('002').waitFor({ state: 'hidden' });
  await workbench.notifications.choose('002 is dropped', 'Undo');
  await board.card('002', 'backlog').waitFor();
  await idle(board, '002');
});

test('the welcome view brings back a cleaned ledger, with a file that no command has seen', async ({ workbench }) => {
  project.write('.ct2/plans/notes.md', 'Typed by hand.\n');
  await expect
    .poll(() =>
      project
        .list('.git/ct2/ledger')
        .some((id) => project.list(`.git/ct2/ledger/${id}/.ct2/plans`).includes('notes.md')),
    )
    .toBe(true);
  project.git('clean', '-xdf');
  await workbench.sidebar.button('Restore Deleted Tickets').waitFor();
  await workbench.screenshot('restore');
  await workbench.sidebar.button('Restore Deleted Tickets').click();
  const board = await workbench.board('editor');
  await board.card('003', 'done').waitFor();
  expect([project.read('.ct2/plans/notes.md'), project.ct2('verify')]).toEqual([
    'Typed by hand.\n',
    expect.stringContaining('sound'),
  ]);
  project.draft('Greet again');
  await board.card('005', 'draft').waitFor();
});

test('a ticket that is deleted by hand waits in Needs You, to be restored or forgotten', async ({ workbench }) => {
  const card = (await workbench.board('editor')).card('005', 'draft');
  const row = needsRow(workbench, 'Deleted: 005-greet-again.md');
  async function deleteAndChoose(button) {
    fs.rmSync(project.path('.ct2/draft/005-greet-again.md'));
    await card.waitFor({ state: 'hidden' });
    await row.hover();
    await workbench.screenshot('deleted');
    await row.getByRole('button', { name: button }).click();
  }
  await deleteAndChoose('Restore');
  await card.waitFor();
  await row.waitFor({ state: 'hidden' });
  await deleteAndChoose('Forget');
  await workbench.dialog.choose('Forget');
  await row.waitFor({ state: 'hidden' });
  expect(project.ct2('restore')).toContain('has all that');
});
