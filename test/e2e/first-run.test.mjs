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

test('the welcome view leads to the walkthrough, which sets up a ledger and a ticket', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await workbench.sidebar.part.getByText('Take the five-minute tour').click();
  await press(workbench, 'set-up', 'Set Up CT2');
  await isTicked(workbench, 'set-up');
  await (await workbench.board('sidebar')).root.getByText('Type a title above to start a ticket.').waitFor();
  await workbench.screenshot('walkthrough-empty');

  await press(workbench, 'draft', 'Write a Sample Ticket');
  await isTicked(workbench, 'draft');
  await workbench.screenshot('walkthrough-draft');
});

test('its buttons take that ticket to proven', async ({ workbench }) => {
  const { quickInput, notifications } = workbench;
  const card = async (column) => (await workbench.board('sidebar')).card('001', column);
  await press(workbench, 'pick-up', 'Seal the Ticket');
  await quickInput.pick('001');
  await (await card('backlog')).waitFor();
  await press(workbench, 'pick-up', 'See the Check Fail');
  await quickInput.pick('001');
  await workbench.terminal.waitFor('0 of 1 check');
  await (
    await card('backlog')
  )
    .getByRole('button', { name: 'Pick up', includeHidden: true })
    .waitFor({ state: 'attached' });
  await press(workbench, 'pick-up', 'Pick It Up');
  await quickInput.pick('001');
  await isTicked(workbench, 'pick-up');

  project.write('hello.txt', 'Hello\n');
  await press(workbench, 'prove', 'Run the Check');
  await quickInput.pick('001');
  await workbench.statusBar.item('001 · 1/1').waitFor();
  await workbench.screenshot('walkthrough-proven');
  await press(workbench, 'prove', 'Submit for Review');
  await isTicked(workbench, 'prove');

  for (const side of ['cc', 'cx']) {
    if (side === 'cx') await workbench.palette.run('CT2: Take the Tour');
    await press(workbench, 'review', 'Review the Ticket');
    await quickInput.pick('001');
    if (side === 'cc') await quickInput.pick('cc');
    const approve = workbench.sidebar.part.getByRole('button', { name: /Approve/ });
    await workbench.page.locator('.tab.active', { hasNotText: /Welcome|Walkthrough|say-hello/ }).waitFor();
    if (side === 'cc') await approve.click();
    else {
      await workbench.palette.run('CT2: Take the Tour');
      await press(workbench, 'review', 'Approve');
    }
    await quickInput.answer('It says hello.', { prompt: 'What did you check?' });
    if (side === 'cc') await notifications.waitFor('waits for a review from cx');
  }
  await (await card('done')).getByText('Proven', { exact: true }).waitFor();
  await workbench.screenshot('walkthrough-done');
});

test('an import shows its tasks before it makes drafts of them', async ({ workbench }) => {
  project.write('specs/login/tasks.md', '- [ ] T001 Add users\n- [ ] T002 Sign in (depends on T001)\n');
  await workbench.palette.run('CT2: Import Tasks');
  await workbench.quickInput.pick('specs/login/tasks.md');
  await workbench.quickInput.rows.getByText('no criteria, after T001').waitFor();
  expect(project.list('.ct2/draft')).toEqual([]);
  await workbench.screenshot('import');
  await workbench.page.keyboard.press('Enter');
  await workbench.notifications.waitFor('Made 2 drafts');
  expect(project.list('.ct2/draft')).toEqual(['002-add-users.md', '003-sign-in.md']);
});

test('Insights says that one ticket is too little, and follows the ledger', async ({ workbench }) => {
  await workbench.palette.run('CT2: Show Insights');
  const panel = await workbench.webview('.insights');
  await expect
    .poll(() => panel.getByRole('region', { name: 'Proven' }).innerText())
    .toMatch(/100%[^]*1 of 1 done ticket[^]*Too little data/);
  const costs = panel.getByRole('region', { name: 'Cost by role' });
  await costs.getByText('no agent has reported').waitFor();
  project.ct2('role-run', '--role', 'forge', '--', 'echo', '{"total_cost_usd": 0.25}');
  await costs.getByRole('row', { name: 'forge $0.25' }).waitFor();
});

test('Insights comes back after a reload', async ({ workbench }) => {
  await workbench.reload();
  await (await workbench.webview('.insights')).getByRole('row', { name: 'forge $0.25' }).waitFor();
});
