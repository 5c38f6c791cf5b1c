// From an intent to a done ticket, with scripted agents in every role.
import { expect } from 'vitest';
import { builds, CLOSING_STEPS, proposal, scriptAgents, touches, writes } from '../support/agent-script.mjs';
import { draftText } from '../support/ticket-text.mjs';
import { journey } from '../support/workbench/journey.mjs';
import { greeter } from './support.mjs';

let project, calls;
const test = journey((scratch) => {
  project = greeter(scratch);
  project.git('config', 'user.name', 'Test User');
  project.git('config', 'user.email', 'test@example.com');
  project.ct2('init');
  const question = { question: 'Which language?', options: ['French', 'Korean'] };
  calls = scriptAgents(project.root, {
    shape: [
      {
        answer: {
          requirements: [],
          tickets: [],
          questions: [question, { question: 'How formal?', options: ['Tu', 'Vous'] }],
        },
      },
      { answer: { requirements: ['Greet in French.'], tickets: [proposal('french', { covers: [1] })] } },
    ],
    plan: { answer: { plan: 'Add the module.', usage: { usd: 0.12, input_tokens: 3400 } } },
    build: [{ print: 'Reading greet.js', wait: 'never' }, builds({ 'src/french.js': 'french\n' }, { met: [] })],
  });
  return { folder: project.root };
});

test('helm asks in a panel, and its plan is sealed from the canvas', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  await workbench.board('sidebar');
  await workbench.palette.run('CT2: Plan with Agent');
  await workbench.quickInput.answer('Greet in another language', { prompt: 'What should change?' });
  const question = await workbench.webview('[data-canvas="editor"] h1');
  await question.getByText('Helm has 2 questions').waitFor();
  expect(await workbench.editor.tab('Helm asks').count()).toBe(1);
  await question.getByRole('radio', { name: 'French' }).check();
  await question.getByRole('textbox', { name: 'Your own answer' }).last().fill('As a friend would');
  await workbench.screenshot('helm-questions');
  await question.getByRole('button', { name: 'Answer', exact: true }).click();

  await workbench.editor.waitForActive('001-add-french');
  expect(calls().at(-1).prompt).toMatch(/French[^]*As a friend would/);
  const canvas = await workbench.webview('[data-canvas="editor"] h1');
  for (const name of ['That is right', 'Confirm', 'Create drafts', 'Seal'])
    await canvas.getByRole('button', { name, exact: true }).click();
  await canvas.locator('[data-stage="sealed"]').waitFor();
  expect(await canvas.getByRole('button', { name: 'Seal', exact: true }).count()).toBe(0);
  await workbench.notifications.dismiss('Helm planned 001');
  await workbench.terminal.waitFor('001 AC1');
  await workbench.palette.run('View: Close All Editors');
});

test('the panel shows what the agent does and costs, and stops it', async ({ workbench }) => {
  await workbench.palette.run('CT2: Open Board');
  const card = (await workbench.board('editor')).card('001');
  await workbench.contextMenu.open(card);
  await workbench.contextMenu.choose('Build with Agent');
  await card.getByText('Building').waitFor();
  await (await workbench.board('sidebar')).open('001');
  const panel = await workbench.ticket('001');
  await panel.getByText('$0.12, 3,400 tokens').waitFor();
  await panel.locator('[data-activity]').getByText('Reading greet.js').waitFor();
  await workbench.screenshot('agent-at-work');
  await panel.getByRole('button', { name: 'Stop' }).click();
  await panel.getByRole('button', { name: 'Continue' }).waitFor();
  await expect.poll(() => project.list('.ct2/runtime/agents')).toEqual([]);
});

test('one click carries it to done', async ({ workbench }) => {
  await workbench.palette.run('View: Close All Editors');
  await workbench.palette.run('CT2: Open Board');
  const board = await workbench.board('editor');
  await workbench.contextMenu.open(board.card('001'));
  await workbench.contextMenu.choose('Build and Review with Agents');
  await board.card('001', 'done').getByText('Proven, not landed').waitFor({ timeout: 90_000 });
  expect([project.git('branch', '--show-current'), project.git('status', '--porcelain')]).toEqual(['main', '']);
  await workbench.screenshot('agents-done');
  project.ct2('stop');
});

test('Auto starts from the palette, and its panel follows it through a question and a pause', async ({ workbench }) => {
  const decisions = [{ question: 'Which script?', options: ['Hangul', 'Latin'], packets: ['korean'] }];
  const packets = [proposal('korean'), proposal('menu', { depends_on: ['korean'] })].map((each) => ({
    ...each,
    kind: 'task',
  }));
  scriptAgents(project.root, {
    ...CLOSING_STEPS,
    document: writes('prd'),
    split: { answer: { packets, decisions } },
    build: { ...touches, wait: 'go' },
  });
  await workbench.palette.run('CT2: Start Auto Run');
  await workbench.quickInput.pick('full');
  await workbench.quickInput.answer('Greet in Korean, from a menu', { prompt: 'A request' });
  await workbench.page.getByText('Review until clean').waitFor();
  await workbench.page.keyboard.press('Enter');
  const question = await workbench.webview('[data-canvas="editor"] h1');
  await question.getByRole('radio', { name: 'Hangul' }).check();
  await question.getByRole('button', { name: 'Answer', exact: true }).click();

  await workbench.palette.more('Show Auto Run');
  let panel = await workbench.webview('main.run');
  await panel.getByText(/ · Building/).waitFor();
  await workbench.screenshot('auto-running');
  await panel.getByRole('button', { name: 'Pause' }).click();
  await panel.getByText('It is pausing').waitFor();
  project.write('../go', '');
  await panel.getByRole('button', { name: 'Resume' }).waitFor({ timeout: 90_000 });
  expect(await panel.locator('.state', { hasText: 'building' }).count()).toBe(0);
  await workbench.palette.run('View: Close All Editors');
  await workbench.reload();
  await workbench.sidebar.part.getByRole('treeitem', { name: /It is paused/ }).click();
  panel = await workbench.webview('main.run');
  await panel.getByRole('heading', { name: 'Where it stands' }).waitFor();
  await panel.getByRole('button', { name: 'Resume' }).click();
  await panel.getByText('2 of 2 tickets are done. Landed on main.').waitFor({ timeout: 120_000 });
  await workbench.screenshot('auto-complete');
  expect(project.git('ls-tree', '--name-only', 'main', 'src/')).toContain('src/menu.js');
});

test('a check that needs an ignored file stops before any agent call, and one click fixes that', async ({
  workbench,
}) => {
  await workbench.palette.run('View: Close All Editors');
  await workbench.palette.run('Notifications: Clear All Notifications');
  project.write('.git/info/exclude', `${project.read('.git/info/exclude')}.env\n`);
  project.write('.env', 'LANGUAGE=de\n');
  project.write('.ct2/draft/009-ticket.md', draftText({ id: '009', checks: [[1, '. ./.env']] }));
  project.ct2('seal', '009');
  calls = scriptAgents(project.root, {});
  await workbench.palette.run('CT2: Open Board');
  await workbench.contextMenu.open((await workbench.board('editor')).card('009'));
  await workbench.contextMenu.choose('Build with Agent');
  await workbench.notifications.waitFor('The checks need .env');
  await workbench.screenshot('checkout-remedy');
  await workbench.notifications.choose('The checks need .env', 'Copy Into Checkouts');
  await workbench.notifications.waitFor('.worktreeinclude now lists .env');
  expect([project.read('.worktreeinclude'), calls()]).toEqual(['/.env\n', []]);
});

test('a changed test holds the landing, and its doubt opens the evidence and is accepted', async ({ workbench }) => {
  await workbench.palette.run('Notifications: Clear All Notifications');
  const testOf = (word) =>
    `require('node:test')('says ${word}', () => require('assert').equal(require('../src/bye'), '${word}'));\n`;
  project.write('src/bye.js', "module.exports = 'Bye';\n");
  project.write('test/bye.test.js', testOf('Bye'));
  project.commit('Say bye');
  project.write(
    '.ct2/draft/010-ticket.md',
    draftText({ id: '010', title: 'Say farewell', checks: [[1, 'node --test']] }),
  );
  project.ct2('seal', '010');
  const write = { 'src/bye.js': "module.exports = 'Farewell';\n", 'test/bye.test.js': testOf('Farewell') };
  scriptAgents(project.root, { build: builds(write, { notes: 'test/bye.test.js expects the new word.' }) });
  expect(() => project.ct2('run', '010', '--land')).toThrow('exited 5');

  const card = (await workbench.board('editor')).card('010', 'done');
  await card.getByText('Checked, not landed').waitFor();
  await card.press('Enter');
  const panel = await workbench.ticket('010');
  await panel.getByText('Old tests changed').waitFor();
  await panel.getByRole('button', { name: 'Look and Accept' }).click();
  await workbench.page.getByText('Doubts About 010').waitFor();
  await workbench.screenshot('doubts');
  await workbench.quickInput.pick('Show the run');
  await workbench.editor.waitForActive('010 tests-changed.log');
  await workbench.screenshot('doubt-run');
  await workbench.palette.run('View: Close Editor');
  await (await workbench.ticket('010')).getByRole('button', { name: 'Look and Accept' }).click();
  await workbench.quickInput.pick('Accept');
  await workbench.quickInput.answer('The word is meant to change.', { prompt: 'Say why' });
  await (await workbench.ticket('010')).getByText('Proven, not landed').waitFor();
});
