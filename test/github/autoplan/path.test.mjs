import fs from 'node:fs';
import { expect, test } from 'vitest';
import { approves, plans, proposes, rejects } from '../../support/agent-script.mjs';
import { RATE_LIMITED } from '../../support/github/connect.mjs';
import { builds, finds, withIssue } from './support.mjs';

const BRANCH = 'fix/1-uploads-fail-on-trains';
const REWORK = {
  'lens-cx/review': [rejects('The timer leaks', { file: 'src/retry.js', line: 1 }), approves],
  plan: plans('## Rework Resolutions\n- The timer leaks: clear it.'),
  respond: { answerThreads: 'The timer is cleared.' },
};

test('an issue goes through its checkpoint and a round of review to a merge commit', async () => {
  const critic = [
    { answer: { approve: false, objections: ['It has no limit.'] } },
    { answer: { approve: true, objections: [] } },
  ];
  const w = await withIssue({
    issue: { labels: ['bug'] },
    steps: { ...REWORK, critic },
    autoplan: { parity_gates: { ci: 'echo as in CI' } },
  });
  const { p, hub, ct2 } = w;
  hub.checkRuns.push({ name: 'build', conclusion: 'success' }, { name: 'e2e', conclusion: null });
  p.write('notes.txt', 'Mine.');
  const asked = await w.autoplan();
  expect([asked.code, asked.json.handoff[1], w.pushed(), hub.writes]).toEqual([
    5,
    expect.stringMatching(new RegExp(`Push ${BRANCH}.* against main[^]*fix: add retry[^]*parity:ci passed`)),
    [],
    [],
  ]);
  const backup = p.git('branch', '--list', 'backup/*', '--format=%(refname:short)');
  expect([p.git('show', `${backup}:notes.txt`), p.git('status', '--porcelain'), w.prompts('propose')[1]]).toEqual([
    'Mine.',
    '?? notes.txt',
    expect.stringContaining('It has no limit.'),
  ]);

  await w.answer('Push');
  const { code, json } = await w.autoplan();
  const [pull, ...others] = hub.pulls;
  expect([code, json.handoff[0], others, w.pushed(), p.stateOf()]).toEqual([
    0,
    `Complete. The pull request is ${pull.url}`,
    [],
    [BRANCH],
    'done',
  ]);
  expect(pull.body).toMatch(
    /^## What needs judgement[^]*## Gates[^]*12 tests passed[^]*as in CI[^]*## What is left out[^]*Refs #1\n\nCloses #1\n$/,
  );
  expect(json.handoff.join('\n')).toMatch(
    new RegExp(
      `Base main: It is the repository's default[^]*git restore --overlay --source=${backup}[^]*By a single loop: 1 package, 1 criterion, no risk[^]*CI on GitHub: 1 passed, 1 pending`,
    ),
  );
  expect([
    pull.reviews.length,
    pull.threads.map(({ line, isResolved, comments }) => [line, isResolved, comments[1].body]),
  ]).toEqual([4, [[1, true, expect.stringMatching(/Fixed in \w{12}. The timer is cleared/)]]]);
  expect((await ct2('show', '001')).json.marks.map(({ label }) => label)).toEqual(
    expect.arrayContaining(['Issue #1', 'PR #2', 'Gates: 2 passed', 'CI: 1 passed, 1 pending']),
  );

  const commits = hub.git('rev-list', `main..${BRANCH}`).split('\n');
  expect([commits.length, commits[1], w.steps().filter((step) => step === 'plan').length]).toEqual([
    2,
    pull.reviews[0].commit,
    1,
  ]);
  expect((await w.autoplan()).json.error.message).toContain('has an open pull request already');
  expect((await ct2('land', '001')).json.notes).toContain('Its commits are on main, each as it was.');
  expect([hub.git('rev-parse', 'main^2'), w.issue.state]).toEqual([commits[0], 'closed']);
});

test('killed after the push, and failed by GitHub at each write, it makes nothing twice', async () => {
  const w = await withIssue({ steps: REWORK });
  const { p, hub } = w;
  const run = w.autoplan('--yes');
  fs.writeFileSync(
    p.path('../origin.git/hooks/post-receive'),
    `#!/bin/sh\necho push >> ../pushes; kill -9 ${run.child.pid} 2>&-; true`,
    { mode: 0o755 },
  );
  expect([(await run).code, w.pushed().length, hub.pulls]).toEqual(['SIGKILL', 1, []]);

  hub.pageSize = 1;
  hub.fail(/^GET pulls$/, { ...RATE_LIMITED, times: 1 });
  for (const write of [/PullRequestCreate/, /^POST pulls.*reviews/, /mutation Reply/, /mutation Resolve/])
    hub.fail(write, { after: true, times: 1 });
  const blockers = [];
  for (let result; (result = await w.autoplan('--yes')).code !== 0 && blockers.length < 9;)
    blockers.push(result.json.handoff[1]);
  expect(blockers).toEqual(
    [/limiting requests/, /no pull request was opened/, /was not posted/, /Bad Gateway/, /Bad Gateway/].map((cause) =>
      expect.stringMatching(cause),
    ),
  );
  const [pull] = hub.pulls;
  expect([
    hub.pulls.length,
    w.pushed().length,
    p.read('../pushes'),
    pull.reviews.length,
    pull.threads[0].comments.length,
    p.list('.ct2/done').length,
  ]).toEqual([1, 1, 'push\npush\n', 4, 2, 1]);
  expect(['classify', 'build', 'final-review', 'respond'].map((step) => w.prompts(step).length)).toEqual([1, 2, 1, 1]);
});

test('an issue with live work gets no closing keyword, and goes to the base that it names', async () => {
  const summary = 'Fixes #1, closes: acme/shop#1 and RESOLVED\nhttps://github.localhost/acme/shop/issues/1';
  const w = await withIssue({
    issue: { body: 'Retry.\n\n```\nBase: wrong\n```\n**Target branch:** `release/2` (main is frozen)' },
    steps: {
      classify: { answer: { code: ['Retry.'], live: ['Try it on a train, which closes #1.'] } },
      propose: proposes({ title: 'fix: #1 on trains' }),
      build: builds({ answer: { summary, met: [] } }),
    },
    gates: { test: 'echo fixed GH-1' },
  });
  const { p, hub, ct2 } = w;
  p.git('switch', '-c', 'release/2');
  p.commit({ 'release.txt': '' });
  p.git('push', 'origin', 'release/2');
  p.git('switch', 'main');
  p.edit('.ct2/config/harness.yaml', 'enabled: false', 'enabled: true');
  expect((await w.autoplan('--yes')).code).toBe(0);
  const [pull] = hub.pulls;
  expect([pull.base, hub.filesOf(pull).length, pull.body]).toEqual([
    'release/2',
    1,
    expect.stringMatching(/live infrastructure: Try it on a train[^]*Refs #1\n$/),
  ]);
  expect([pull.title, pull.body, w.messages(pull)].join('\n')).not.toMatch(/(clos|fix|resolv)\w*:?\s+(\S*#|GH-|http)/i);
  expect([(await ct2('land', '001')).json.notes, w.issue.state]).toEqual([
    expect.arrayContaining(['001 has landed on release/2.']),
    'open',
  ]);
});

test('a risky ticket is planned, built, tested, validated and reviewed for security', async () => {
  const clean = { answer: { findings: [] } };
  const validate = [false, true].map((pass) => ({
    answer: { grades: [{ ac: 1, pass, evidence: 'It gives up at once.' }] },
  }));
  const w = await withIssue({
    steps: { qa: clean, 'security-review': finds('A token is logged'), validate },
    autoplan: { risky_paths: ['src/retry.js'] },
  });
  const { json } = await w.autoplan('--yes');
  const cycle = ['build', 'qa', 'validate', 'final-review', 'security-review', 'triage'];
  expect([w.steps().slice(4), w.prompts('build')[1]]).toEqual([
    ['plan', ...cycle, ...cycle],
    expect.stringMatching(/AC1 is not met[^]*A token is logged/),
  ]);
  // What two cycles did not settle needs a person, even after --yes.
  expect([json.handoff[1], w.pushed()]).toEqual([expect.stringContaining('Not settled: A token is logged'), []]);
});

test.each([[[]], [['--parallel']]])('two packages get a worker each, with %j', async (flags) => {
  const files = ['packages/api/retry.js', 'packages/web/retry.js'];
  const w = await withIssue({
    steps: {
      propose: proposes({
        touched_files: files,
        criteria: files.map((file) => ({ text: `${file} retries an upload.`, check: `test -e ${file}` })),
      }),
      build: { touch: true, answer: { summary: 'Retry.', met: [] } },
    },
  });
  const { code, stderr } = await w.autoplan('--yes', ...flags);
  expect([code, w.prompts('build').length, stderr]).toEqual([
    0,
    2,
    expect.stringContaining(`Worker 1 also changed ${files[1]}`),
  ]);
  expect([
    w.hub.git('log', '--format=', '--name-only', `main..${w.hub.pulls[0].head}`).split('\n'),
    (await w.ct2('cost')).json.fanout.runs,
  ]).toEqual([files.toReversed(), 1 + flags.length]);
});
