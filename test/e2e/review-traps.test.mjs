// Ways in which a review could go wrong without a word: the wrong ticket, checkout, line or commit.

import { expect } from 'vitest';
import { draftText } from '../support/ticket-text.mjs';
import { journey } from '../support/workbench/journey.mjs';
import { Folder, greeter } from './support.mjs';

const FINDING = 'The third line is wrong';
let project, worktree;

const test = journey((scratch) => {
  project = greeter(scratch);
  project.git('config', 'user.name', 'Test User');
  project.git('config', 'user.email', 'test@example.com');
  project.ct2('init');
  for (const [id, file] of [
    ['001', 'greet.js'],
    ['002', 'two.js'],
  ]) {
    project.write(
      `.ct2/draft/${id}-ticket.md`,
      draftText({ id, touched: file, checks: [[1, `grep -q third ${file}`]] }),
    );
    project.ct2('seal', id);
    const folder = new Folder(JSON.parse(project.ct2('start', id, '--worktree', '--json')).worktree);
    folder.write(file, '// first\n// second\n// third\n');
    folder.ct2('submit', '--yes');
    worktree ??= folder;
  }
  return { folder: project.root };
});

const row = ({ sidebar }, text) => sidebar.part.getByRole('treeitem').filter({ hasText: text }).first();

async function press(workbench, id, step) {
  await workbench.activityBar.open('CT2');
  await (await workbench.board('sidebar')).press(id, step);
}

test('Approve means the ticket whose diff is in front', async ({ workbench }) => {
  for (const id of ['002', '001']) {
    await press(workbench, id, 'Review');
    await workbench.editor.waitForActive(`Review of ${id}`);
  }
  await workbench.editor.tab('Review of 002').click();
  await workbench.sidebar.part.getByText('002 Retry uploads').waitFor();
  await workbench.sidebar.button('Approve Review').click();
  expect(await workbench.dialog.text()).toContain('Approve 002');
  await workbench.dialog.choose('Give Both Reviews');
  await workbench.notifications.dismiss('002 is done');
  expect(project.list('.ct2/done')).toEqual(['002-ticket.md']);
});

test('a commit after submitting is told of at once, and submitted again with no review spent', async ({
  workbench,
}) => {
  worktree.write('more.js', '// more\n');
  worktree.commit('Add more');
  await (await workbench.board('sidebar')).card('001').getByText('New commits since it was submitted').waitFor();
  await workbench.notifications.choose('001 has new commits', 'Submit Again');
  await expect.poll(() => project.ct2('review', '001'), { timeout: 60_000 }).toContain('more.js');
  expect(JSON.parse(project.ct2('show', '001', '--json'))).toMatchObject({ state: 'in-review', round: 0 });
});

test("a finding opens in the ticket's own worktree, and the unchanged commit is not submitted unasked", async ({
  workbench,
}) => {
  await press(workbench, '001', 'Review');
  await workbench.editor.waitForActive('Review of 001');
  const draft = '.ct2/runtime/review-drafts/001-cc-r0.md';
  project.write(
    draft,
    project.read(draft).replace('## Recommendation', `### [BLOCKING] ${FINDING}\nfile: greet.js\nline: 3\n\n$&`),
  );
  await row(workbench, FINDING).waitFor();
  await workbench.sidebar.button('Request Changes in Review').click();
  await workbench.dialog.choose('Request Changes');
  await expect.poll(() => project.list('.ct2/rejected')).toHaveLength(1);
  await press(workbench, '001', 'Start');
  await press(workbench, '001', 'Submit');
  expect(await workbench.dialog.text()).toContain(`Nothing has changed in ${worktree.root}`);
  await workbench.dialog.choose('Cancel');

  await workbench.activityBar.open('Ticket Review');
  await row(workbench, FINDING).click();
  await workbench.editor.waitForActive('greet.js');
  await expect.poll(() => workbench.editor.text()).toContain('// third');
});

test('after a reload it is still on its line, below what was added', async ({ workbench }) => {
  await workbench.editor.replaceLine(1, '// one more\n// and another\n// first');
  await workbench.editor.save();
  await workbench.reload();
  const top = async (locator) => (await locator.boundingBox()).y;
  const line = workbench.editor.lines.filter({ hasText: 'third' });
  const comment = workbench.page.locator('.review-comment', { hasText: FINDING });
  await expect.poll(async () => (await top(comment)) > (await top(line))).toBe(true);
  await workbench.activityBar.open('Ticket Review');
  await row(workbench, FINDING).click();
  await expect.poll(() => workbench.editor.cursorLine()).toBe(5);
});

test("Land says why a resolution on the ticket's own branch does not count, and its follow-up takes it over", async ({
  workbench,
}) => {
  project.ct2('put-back', '001');
  project.write('two.js', '// other\n');
  project.commit('Write two another way');
  const own = new Folder(JSON.parse(project.ct2('show', '002', '--json')).worktree);
  own.git('merge', 'main', '--strategy=ours', '--no-edit');
  await workbench.palette.run('CT2: Land Ticket');
  await workbench.notifications.choose('only the reviewed commit lands', 'Resolve Conflict');
  await workbench.dialog.choose('Myself');
  await workbench.notifications.waitFor('003');
  expect(project.git('rev-parse', JSON.parse(project.ct2('show', '003', '--json')).branch)).toBe(
    own.git('rev-parse', 'HEAD'),
  );
});
