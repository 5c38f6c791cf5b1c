// The real gh, on a mock GitHub.
import path from 'node:path';
import { afterAll, expect } from 'vitest';
import { AUTOPLAN_STEPS, scriptAgents } from '../support/agent-script.mjs';
import { serveGitHub } from '../support/github/serve.mjs';
import { journey } from '../support/workbench/journey.mjs';
import { greeter } from './support.mjs';

let github, project;
afterAll(() => github?.close());
const test = journey(async (scratch) => {
  project = greeter(scratch);
  github = await serveGitHub(project.path('../origin.git'));
  const { hub, env } = github;
  const steps = [
    'config user.name Test',
    'config user.email test@example.com',
    'init --bare ../origin.git',
    'remote add origin ../origin.git',
    'push origin main',
  ];
  for (const step of [...steps, `remote add github ${hub.url}.git`]) project.git(...step.split(' '));
  project.ct2('init');
  const config = '.ct2/config/harness.yaml';
  project.write(config, `${project.read(config)}gates: {test: echo passed}\nautoplan: {checks: [test -e]}\n`);
  scriptAgents(project.root, AUTOPLAN_STEPS);
  hub.addIssue({ title: 'Uploads fail on trains', labels: ['bug'] });
  hub.addIssue({ title: 'Long settled', state: 'closed' });
  hub.checkRuns.push({ name: 'build', conclusion: 'success' });
  return { folder: project.root, env: { ...env, PATH: `${env.PATH}${path.delimiter}${process.env.PATH}` } };
});

test('an issue is picked, its checkpoint is a panel, and its ticket shows the pull request', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  const board = await workbench.board('sidebar');
  await workbench.palette.run('CT2: Autoplan Issue');
  await workbench.page.getByText('#1 Uploads fail on trains').waitFor();
  expect(await workbench.page.getByText('Long settled').count()).toBe(0);
  await workbench.quickInput.pick('#1 Uploads fail on trains');
  await workbench.page.getByText('Build several packages at once').waitFor();
  await workbench.page.keyboard.press('Enter');

  await board.card('001').waitFor({ timeout: 90_000 });
  await workbench.editor.tab('asks').waitFor({ timeout: 90_000 });
  const question = await workbench.webview('[data-canvas="editor"] h1');
  await question.getByRole('radio', { name: 'Push, and open' }).check();
  expect(github.hub.writes).toEqual([]);
  await workbench.screenshot('autoplan-checkpoint');
  await question.getByRole('button', { name: 'Answer', exact: true }).click();
  const marks = () => JSON.parse(project.ct2('show', '001', '--json')).marks.map(({ label }) => label);
  await board.column('done').waitFor({ timeout: 90_000 });
  await expect.poll(marks, { timeout: 90_000 }).toEqual(expect.arrayContaining(['CI: 1 passed', 'Issue #1', 'PR #3']));
  await (await board.showDone()).open('001');
  await (await workbench.ticket('001')).getByRole('button', { name: 'Pull Request #3' }).waitFor();
  await workbench.screenshot('autoplan-done');
  expect(github.hub.gaps).toEqual([]);
});
