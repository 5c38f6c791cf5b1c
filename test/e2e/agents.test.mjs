// From an intent to a done ticket, with scripted agents in every role.
import { expect } from 'vitest';
import { builds, proposal, scriptAgents } from '../support/agent-script.mjs';
import { journey } from '../support/workbench/journey.mjs';
import { greeter } from './support.mjs';

let project;
const test = journey((scratch) => {
  project = greeter(scratch);
  project.git('config', 'user.name', 'Test User');
  project.git('config', 'user.email', 'test@example.com');
  project.ct2('init');
  const question = { question: 'Which language?', options: ['French', 'Korean'] };
  scriptAgents(project.root, {
    shape: [
      { answer: { requirements: [], tickets: [], questions: [question] } },
      { answer: { requirements: ['Greet in French.'], tickets: [proposal('french', { covers: [1] })] } },
    ],
    plan: { answer: { plan: 'Add the module.', usage: { usd: 0.12, input_tokens: 3400 } } },
    build: [{ print: 'Reading greet.js', wait: 'never' }, builds({ 'src/french.js': 'french\n' }, { met: [] })],
  });
  return { folder: project.root };
});

test('helm asks in a panel, and its plan is sealed from the canvas', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await (await workbench.board('sidebar')).column('draft').waitFor();
  await workbench.palette.run('CT2: Plan with Agent');
  await workbench.quickInput.answer('Greet in another language', { prompt: 'What should change?' });
  const question = await workbench.webview('[data-canvas="editor"] h1');
  await question.getByRole('radio', { name: 'French' }).check();
  await question.getByRole('button', { name: 'Answer', exact: true }).click();

  await workbench.editor.waitForActive('001-add-french');
  const canvas = await workbench.webview('[data-canvas="editor"] h1');
  for (const name of ['That is right', 'Confirm', 'Create drafts', 'Seal'])
    await canvas.getByRole('button', { name, exact: true }).click();
  await workbench.notifications.dismiss('Helm planned 001');
  await workbench.terminal.waitFor('001 AC1');
  await workbench.palette.run('View: Close All Editors');
});

test('the card shows the role, its step and its cost, with the transcript and Stop', async ({ workbench }) => {
  await workbench.palette.run('CT2: Open Board');
  const card = (await workbench.board('editor')).card('001');
  await workbench.contextMenu.open(card);
  await workbench.contextMenu.choose('Build with Agent');
  await card.getByText('forge: build').waitFor();
  await card.getByText('$0.12, 3,400 tokens').waitFor();
  await workbench.screenshot('agent-at-work');

  const inSidebar = (await workbench.board('sidebar')).card('001');
  await inSidebar.getByRole('button', { name: 'Show transcript' }).click();
  await workbench.editor.waitForActive('001-forge-build.log');
  await workbench.palette.run('View: Close Editor');
  await inSidebar.getByRole('button', { name: 'Stop' }).click();
  await inSidebar.getByText('forge: build').waitFor({ state: 'hidden' });
  expect(project.list('.ct2/runtime/agents')).toEqual([]);
});

test('one click carries it to done, and the audit waits in Needs You', async ({ workbench }) => {
  const board = await workbench.board('editor');
  await board.card('001').hover();
  await board.card('001').getByRole('button', { name: 'Build and review with agents' }).click();
  await board.card('001', 'done').getByText('Proven', { exact: true }).waitFor();
  await workbench.sidebar.part.getByRole('treeitem', { name: '1 of 1 done' }).waitFor();
  expect([project.git('branch', '--show-current'), project.git('status', '--porcelain')]).toEqual(['main', '']);
  await workbench.screenshot('agents-done');
});
