// A new user follows the walkthrough from an empty folder, then brings their tasks and looks at the figures.
import path from 'node:path';
import { expect } from 'vitest';
import { journey } from '../support/workbench/journey.mjs';
import { Folder } from './support.mjs';

let project;
const test = journey((scratch) => ({
  folder: (project = new Folder(path.join(scratch, 'empty'))).root,
  viewport: { width: 1700, height: 900 },
}));

const stepOf = ({ page }, id) => page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
const isTicked = (workbench, id) => stepOf(workbench, id).locator('.codicon.complete').waitFor();

async function press(workbench, id, button) {
  await stepOf(workbench, id).locator('.step-title').click();
  await stepOf(workbench, id).getByRole('button', { name: button, exact: true }).click();
}

test('the tour takes a practice ticket to landed, and leaves nothing in the folder', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await workbench.sidebar.part.getByText('Take the five-minute tour').click();
  await press(workbench, 'draft', 'Open the Practice Ticket');
  await isTicked(workbench, 'draft');
  const status = async (text) =>
    (await workbench.ticket('001')).getByRole('status').getByText(text).waitFor({ timeout: 60_000 });
  await status('Ready to seal');
  await workbench.screenshot('walkthrough-draft');
  await press(workbench, 'pick-up', 'Seal the Ticket');
  await status('Ready to start');
  await press(workbench, 'pick-up', 'Start It');
  await status('Being worked on');
  await press(workbench, 'prove', 'Write hello.txt for Me');
  await (await workbench.ticket('001')).locator('[data-changes]').getByText('hello.txt').waitFor();
  await press(workbench, 'prove', 'Submit for Review');
  await workbench.dialog.choose('Commit and Submit');
  await status('Needs both reviews');
  await press(workbench, 'review', 'Review the Ticket');
  await workbench.editor.waitForActive('Review of 001');
  await workbench.sidebar.button('Approve Review').click();
  await workbench.dialog.choose('Give Both Reviews');
  await workbench.notifications.choose('001 is done', 'Land It');
  await workbench.notifications.dismiss('001 has landed on main');
  await status('Proven, one reviewer');
  await workbench.screenshot('walkthrough-done');
  await workbench.palette.run('CT2: End the Tour');
  await workbench.sidebar.button('Set Up CT2').waitFor();
  expect(project.list('.')).toEqual([]);
  await workbench.palette.run('View: Close All Editors');
  await workbench.sidebar.button('Set Up CT2').click();
  await (await workbench.board('sidebar')).root.getByText('There is no ticket yet').waitFor();
});

test('with no agent installed, the first agent action says how to get one', async ({ workbench }) => {
  await workbench.palette.run('CT2: Plan with Agent');
  await workbench.quickInput.widget.getByPlaceholder('No coding agent is installed').waitFor();
  await workbench.screenshot('choose-agent');
  await workbench.quickInput.pick('Gemini CLI');
  expect(await workbench.dialog.text()).toContain('npm install');
  await workbench.dialog.choose('Cancel');
  expect(project.read('.ct2/config/harness.yaml')).not.toMatch(/^agents:/m);
});

test('an import shows its tasks before it makes drafts of them', async ({ workbench }) => {
  project.write('specs/login/tasks.md', '- [ ] T001 Add users\n- [ ] T002 Sign in (depends on T001)\n');
  await workbench.palette.run('CT2: Import Tasks');
  await workbench.quickInput.pick('specs/login/tasks.md');
  await workbench.quickInput.rows.getByText('no criteria, after T001').waitFor();
  expect(project.list('.ct2/draft')).toEqual([]);
  await workbench.screenshot('import');
  await workbench.editor.tab('Import Preview').waitFor();
  await workbench.quickInput.input.press('Enter');
  await workbench.quickInput.answer('Keep the old accounts.', { prompt: 'lack a constraint' });
  await workbench.quickInput.answer('A test shows that it works.', { prompt: 'lack a criterion' });
  await workbench.quickInput.answer('src/', { prompt: 'lack a file' });
  await workbench.notifications.waitFor('Made 2 drafts, of which 2 can be sealed');
  expect(project.list('.ct2/draft')).toEqual(['001-add-users.md', '002-sign-in.md']);
});

test('Insights says that one ticket is too little, and follows the ledger', async ({ workbench }) => {
  await workbench.palette.run('CT2: Show Insights');
  const panel = await workbench.webview('.insights');
  for (const step of ['seal 001', 'start 001', 'submit --yes', 'review 001 --approve']) project.ct2(...step.split(' '));
  await expect
    .poll(() => panel.getByRole('region', { name: 'Proven' }).innerText())
    .toMatch(/0%[^]*0 of 1 done ticket[^]*Too little data/);
  const costs = panel.getByRole('region', { name: 'Cost by role' });
  await costs.getByText('no agent has reported').waitFor();
  project.ct2('role-run', '--role', 'forge', '--', 'echo', '{"total_cost_usd": 0.25}');
  await costs.getByRole('row', { name: 'forge $0.25' }).waitFor();
});

test('Insights comes back after a reload', async ({ workbench }) => {
  await workbench.reload();
  await (await workbench.webview('.insights')).getByRole('row', { name: 'forge $0.25' }).waitFor();
});
