// Several cards in one run, a question that is answered, and a conflict that a person resolves.
import path from 'node:path';
import { expect } from 'vitest';
import { plans, scriptAgents, touches } from '../support/agent-script.mjs';
import { draftText } from '../support/ticket-text.mjs';
import { clickHoverButton } from '../support/workbench/hover.mjs';
import { journey } from '../support/workbench/journey.mjs';
import { greeter } from './support.mjs';

let project, calls;
const test = journey((scratch) => {
  project = greeter(scratch);
  project.git('config', 'user.name', 'Test User');
  project.git('config', 'user.email', 'test@example.com');
  project.ct2('init');
  for (const [id, language] of Object.entries({ '001': 'French', '002': 'Korean' })) {
    const touched = `src/${language.toLowerCase()}.js`;
    const text = draftText({ id, title: `Greet in ${language}`, touched, checks: [[1, `test -f ${touched}`]] });
    project.write(`.ct2/draft/${id}-ticket.md`, text);
    project.ct2('seal', id);
  }
  calls = scriptAgents(project.root, {
    'plan/002': [{ answer: { blocked: 'Which script?' } }, plans()],
    build: { ...touches, wait: 'go' },
  });
  return { folder: project.root };
});

test('a second card joins the run, and a reply resumes it beside the first', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await workbench.palette.run('CT2: Open Board');
  const board = await workbench.board('editor');
  await clickHoverButton(board.card('001'), 'Build and Review with Agents');
  await board.card('001').getByText('Building').waitFor();
  await clickHoverButton(board.card('002'), 'Build and Review with Agents');
  expect(await workbench.dialog.text()).toContain('Build several tickets at a time?');
  await workbench.screenshot('run-several');
  await workbench.dialog.choose('Several at a Time');

  const question = workbench.sidebar.part.getByRole('treeitem', { name: /Which script/ });
  await board.card('002').getByText('Waiting for you').waitFor();
  await workbench.screenshot('run-question');
  await question.hover();
  await question.getByRole('button', { name: 'Reply' }).click();
  await workbench.quickInput.answer('Hangul');
  await expect
    .poll(() => calls().find(({ step, ticket }) => step === 'build' && ticket === '002')?.prompt)
    .toContain('Hangul');
  await workbench.palette.run('CT2: Open Board');
  const again = await workbench.board('editor');
  await workbench.statusBar.item('001 0/2').waitFor();
  await again.card('002').getByText('Building').waitFor();
  await workbench.screenshot('run-parallel');
  project.write('../go', '');
  for (const id of ['001', '002']) await again.card(id, 'done').waitFor();
  expect(project.read('.ct2/config/harness.yaml')).toContain('max_concurrent_worktrees: 3');
  project.ct2('stop');
});

test('Resolve Conflict starts a follow-up, and opens the merge editor', async ({ workbench }) => {
  project.write('src/french.js', 'module.exports = "Salut";\n');
  project.commit('Say salut');
  const card = (await workbench.board('editor')).card('001', 'done');
  await card.getByText('Conflicting').waitFor();
  await card.getByRole('button', { name: 'Resolve Conflict' }).click();
  await workbench.dialog.choose('Myself');
  await workbench.page.locator('.merge-editor').getByText('Salut').first().waitFor();
  await workbench.screenshot('run-merge-editor');
  await (await workbench.board('sidebar')).card('003', 'in-progress').getByText('Land 001').waitFor();
});

test("an agent's request for permission is answered in its panel, or in Needs You", async ({ workbench }) => {
  project.write(
    '.ct2/draft/009-ticket.md',
    draftText({ id: '009', touched: 'src/retry.js', checks: [[1, 'test -f src/retry.js']] }),
  );
  project.ct2('seal', '009');
  const forge = {
    acp: [process.execPath, path.join(import.meta.dirname, '../support/acp-agent.cjs'), 'asks', 'npx tsc', 'rm -r src'],
  };
  const config = '.ct2/config/harness.yaml';
  project.write(config, project.read(config).replace(/^ {2}forge: .*/m, `  forge: ${JSON.stringify(forge)}`));
  await (await workbench.board('sidebar')).open('009');
  const panel = await workbench.ticket('009');
  await panel.getByRole('button', { name: 'Run Agents' }).click();
  await panel.locator('[data-question]').getByText('npx tsc').waitFor({ timeout: 90_000 });
  await workbench.screenshot('permission');
  await panel.getByRole('button', { name: 'Allow', exact: true }).click();
  await clickHoverButton(workbench.sidebar.part.getByRole('treeitem', { name: /rm -r src/ }), 'Deny');
  await expect.poll(() => project.ct2('log', '009')).toMatch(/npx tsc: allow_once[^]*rm -r src: reject_once/);
  project.ct2('stop');
});
