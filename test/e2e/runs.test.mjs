// Several cards in one run, a question that is answered, and a conflict that a person resolves.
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
  await clickHoverButton(board.card('001'), 'Build and review with agents');
  await board.card('001').getByText('forge: build').waitFor();
  await clickHoverButton(board.card('002'), 'Build and review with agents');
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
  await again.card('002').getByText('forge: build').waitFor();
  await workbench.screenshot('run-parallel');
  project.write('../go', '');
  for (const id of ['001', '002']) await again.card(id, 'done').waitFor();
  expect(project.read('.ct2/config/harness.yaml')).toContain('max_concurrent_worktrees: 3');
  project.ct2('stop');
});

test('Resolve conflict opens the merge editor, and the card points to its follow-up', async ({ workbench }) => {
  project.write('src/french.js', 'module.exports = "Salut";\n');
  project.commit('Say salut');
  const card = (await workbench.board('editor')).card('001', 'done');
  await card.getByText('Conflicting').waitFor();
  await clickHoverButton(card, 'Resolve conflict');
  await workbench.dialog.choose('Myself');
  await workbench.page.locator('.merge-editor').getByText('Salut').first().waitFor();
  await workbench.screenshot('run-merge-editor');
  await (await workbench.board('sidebar')).card('001', 'done').getByText('Lands with 003').waitFor();
});
