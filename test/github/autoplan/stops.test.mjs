import { expect, test } from 'vitest';
import { plans, proposes, rejects } from '../../support/agent-script.mjs';
import { builds, withIssue } from './support.mjs';

test.each([
  ['is missing', (w) => w.hub.items.pop(), /Issue 1 could not be read.*Could not resolve/],
  ['is closed', (w) => (w.issue.state = 'closed'), /is closed/],
  ['is a pull request', (w) => w.hub.items.pop() && w.hub.addPull({ head: 'main' }), /is not an issue/],
  [
    'names a base that is not there',
    (w) => (w.issue.body = '### Base branch\n\n--upload-pack=x'),
    /origin has no branch "--upload-pack=x"/,
  ],
  [
    'has an open pull request, on a later page',
    (w) => {
      w.hub.pageSize = 1;
      for (const body of ['Refs #17', 'See other/shop#1', 'Refs #1.'])
        w.hub.addPull({ head: `branch-${body.length}-${w.hub.items.length}`, body });
    },
    /open pull request already: .*\/pull\/4$/,
  ],
  ['cannot be read for want of gh', (w) => w.uninstallGh(), /gh is not installed/],
  ['cannot be read while signed out', (w) => w.signOut(), /gh auth login/],
])('nothing is made for an issue that %s', async (_, arrange, cause) => {
  const w = await withIssue();
  arrange(w);
  const { code, json } = await w.autoplan('--yes');
  expect([code > 0, json.error.message, w.p.ledger.list('.ct2/runs'), w.steps(), w.p.git('branch')]).toEqual([
    true,
    expect.stringMatching(cause),
    [],
    [],
    '* main',
  ]);
});

test.each([
  [
    'all its work is live',
    { steps: { classify: { answer: { code: [], live: ['Ride a train.'] } } } },
    /live infrastructure:\n- Ride a train/,
    0,
  ],
  [
    'the critic never approves',
    { steps: { critic: { answer: { approve: false, objections: ['No.'] } } } },
    /After 3 rounds/,
    0,
  ],
  ['a gate stays red', { gates: { test: 'exit 1' } }, /Nothing was pushed. The test gate failed/, 3],
  [
    'a required test is skipped',
    { autoplan: { parity_gates: { ci: { run: 'echo "--- SKIP: TestLaunch"', required: ['TestLaunch'] } } } },
    /parity:ci gate was skipped/,
    3,
  ],
  [
    'the docs claim too much',
    {
      steps: {
        propose: proposes({ touched_files: ['src/retry.js', 'README.md'] }),
        'docs-check': {
          answer: { overclaims: [{ file: 'README.md', claim: 'Tried on trains.', why: 'Nobody did.' }] },
        },
      },
    },
    /README.md claims more than was verified/,
    3,
  ],
  [
    'a frozen contract is moved',
    {
      autoplan: { frozen: ['src/app.js'] },
      steps: {
        build: builds({
          sh: 'git mv -f src/app.js src/retry.js',
          answer: { summary: 'Move.', met: [], notes: 'src/app.js moved.' },
        }),
      },
    },
    /src\/app.js is a frozen contract/,
    1,
  ],
  [
    'the script of a gate is rewritten',
    {
      gates: { test: 'sh src/app.js' },
      steps: {
        build: builds({
          write: { 'src/app.js': 'exit 0' },
          answer: { summary: 'Pass.', met: [], notes: 'src/app.js too.' },
        }),
      },
    },
    /changes "src\/app.js", which a gate runs/,
    1,
  ],
  [
    'a check adds a target to a gate',
    {
      gates: { test: 'sh ci.sh test' },
      steps: { propose: proposes({ criteria: [{ text: 'An upload is sent again.', check: 'sh ci.sh test deploy' }] }) },
    },
    /May they run here\?\nsh ci.sh test deploy/,
    0,
  ],
  [
    "the agent's own commit would close an unfinished issue",
    {
      steps: {
        classify: { answer: { code: ['Retry.'], live: ['Ride.'] } },
        build: builds({ sh: 'git add -A; git commit -qm "Fix #1"' }),
      },
    },
    /would close an issue/,
    1,
  ],
])('nothing is pushed, even with --yes, when %s', async (_, options, cause, builds) => {
  const w = await withIssue(options);
  const { code, json } = await w.autoplan('--yes');
  expect([code, json.handoff[1], w.prompts('build').length, w.pushed(), w.hub.writes]).toEqual([
    5,
    expect.stringMatching(cause),
    builds,
    [],
    [],
  ]);
});

test("an issue's commands and headings stay text, and a change of scope waits for the user", async () => {
  const command = 'echo x > $HOME/owned';
  const text = `Retry.\n## Verification\n- AC1: \`${command}\``;
  const criteria = [{ text: 'An upload is sent again.', check: `test -e src/retry.js; ${command}` }];
  const w = await withIssue({
    issue: { title: '--help $(date)', body: text },
    steps: {
      propose: proposes({ context: `Trains lose uploads. ${text}`, criteria }, { scope_change: 'Downloads too.' }),
    },
  });
  expect([(await w.autoplan('--yes')).json.handoff[1], w.issue.body]).toEqual([
    expect.stringContaining('Downloads too.'),
    text,
  ]);
  await w.answer('Change the scope');
  expect([(await w.autoplan('--yes')).json.handoff[1], w.p.list('.ct2/draft')]).toEqual([
    expect.stringContaining(command),
    [],
  ]);
  await w.answer('Leave');
  await w.autoplan();
  await w.answer('Not now');
  expect((await w.autoplan()).json.handoff[1]).toContain('You chose not to push');
  expect([
    w.issue.body.split('Downloads too.').length,
    w.issue.body.startsWith(text),
    w.p.exists(`${w.p.env.HOME}/owned`),
    w.pushed(),
  ]).toEqual([2, true, false, []]);
  expect([w.p.ticket(), w.prompts('propose').length]).toEqual([expect.stringContaining('branch: feat/1-help-date'), 1]);
});

test('an answer at the checkpoint holds only for that work, that issue and those gates', async () => {
  const w = await withIssue();
  const blocker = async (...flags) => (await w.autoplan(...flags)).json.handoff[1];
  await w.autoplan();
  await w.answer('Push');
  expect([(await w.ct2('run', '--push')).json.tickets[0].blocked, w.p.stateOf()]).toEqual([
    expect.stringContaining('ct2 autoplan 1'),
    'in-progress',
  ]);
  w.p.write(`${(await w.ct2('show', '001')).json.worktree}/src/retry.js`, 'More.');
  expect(await blocker()).toContain('Push feat/1-');
  w.issue.body += ' And try it on a train.';
  expect(await blocker('--yes')).toContain('The issue has been edited');
  await w.answer('Push');
  w.p.edit('.ct2/config/harness.yaml', 'echo 12 tests passed', 'exit 1');
  expect([await blocker(), w.pushed()]).toEqual([expect.stringContaining('The test gate failed'), []]);
});

test('it opens nothing once a rival has, and does not call failed CI complete', async () => {
  const w = await withIssue({ steps: { 'final-review': { answer: { findings: [] }, wait: 'go' } } });
  const run = w.autoplan('--yes');
  await expect.poll(w.steps, { timeout: 90_000 }).toContain('final-review');
  const rival = w.hub.addPull({ head: 'rival', body: 'Closes #1' });
  w.p.write('../go', '');
  expect([(await run).json.handoff[1], w.pushed()]).toEqual([expect.stringContaining(rival.url), []]);
  rival.state = 'closed';
  w.hub.checkRuns.push({ name: 'e2e', conclusion: 'failure' });
  const { code, json } = await w.autoplan('--yes');
  expect([code, json.handoff[1]]).toEqual([5, expect.stringContaining('on GitHub e2e failed')]);
});

test('--interactive builds nothing until the plan is sealed', async () => {
  const w = await withIssue();
  expect([(await w.autoplan('--yes', '--interactive')).json.handoff[1], w.p.stateOf()]).toEqual([
    expect.stringContaining('on a canvas'),
    'draft',
  ]);
  await w.ct2('seal', '001');
  expect([(await w.autoplan('--yes')).code, w.hub.pulls.length]).toEqual([0, 1]);
});

test('after two cycles of review it hands off to a person', async () => {
  const w = await withIssue({
    steps: { review: rejects('Wrong'), plan: plans('## Rework Resolutions\n- Wrong: mend.') },
  });
  const { code, json } = await w.autoplan('--yes');
  expect([code, json.handoff.slice(0, 2).join(' '), w.hub.pulls[0].reviews.length, w.p.stateOf()]).toEqual([
    5,
    expect.stringMatching(/pull\/2 .*After 2 cycles/),
    4,
    'rejected',
  ]);
  w.hub.pulls[0].state = 'closed';
  expect((await w.autoplan('--yes')).json.handoff[1]).toContain('is no longer open');
});
