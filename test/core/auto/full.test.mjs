import fs from 'node:fs';
import { expect, test } from 'vitest';
import { makeDemo } from '../../../scripts/demo.mjs';
import { ok } from '../../support/day.mjs';
import { Project } from '../../support/scratch-project.mjs';
import { autoProject, packet, PRD, splits, states, USUAL_STEPS, withAuto } from './support.mjs';

const until = (condition) => expect.poll(condition, { timeout: 90_000 });
const score = (key, leverage) => ({
  key,
  leverage,
  fit: 3,
  unblocks: 3,
  evidence: 3,
  provable: 3,
  reversible: 3,
  simplifies: 3,
  conflict: 0,
});
const THREE = {
  split: splits([
    packet('export'),
    packet('archive'),
    packet('mail', {
      depends_on: ['export'],
      criteria: [{ text: 'The export is mailed.', check: 'cat src/export.js src/mail.js' }],
    }),
  ]),
  score: { answer: { scores: [score('export', 1), score('archive', 5), score('mail', 0)] } },
};

function demo(steps) {
  const p = new Project(makeDemo(new Project().dir));
  ok(p, 'put-back', '006');
  p.git('switch', 'main');
  p.commit({ 'prd.md': PRD });
  return withAuto(p, steps, 'gates:\n  test: node --test test/money.test.js');
}

test('a three-packet PRD is built, proven, reviewed, gated and landed in the demo project', () => {
  const p = demo(THREE);
  const { code, json } = p.full();
  expect([code, json.status, json.rule, json.handoff[0]]).toEqual([
    0,
    'complete',
    'proven',
    'Complete. 3 of 3 tickets are done. Landed on main.',
  ]);
  expect(p.onMain()).toEqual(expect.arrayContaining(['archive.js', 'export.js', 'mail.js']));
  // Once `archive` is built, only `export` is ready, and then only `mail`.
  expect([p.prompts('score').length, p.prompts('build').map((text) => /Add (\w+)/.exec(text)[1])]).toEqual([
    1,
    ['archive', 'export', 'mail'],
  ]);
  expect(json.lanes.filter(({ score }) => score).map(({ name, score }) => `${name} ${score}`)).toEqual(
    ['source', 'behaviour', 'self-review', 'review', 'gates', 'delivery'].map((name) => `${name} 100`),
  );
  expect(p.plan()).toMatch(/\| README.md \| Read as background/);
  expect(ok(p, 'needs-you').stdout).toContain('Complete. 3 of 3');
  ok(p, 'auto', 'check-plan', json.plan);
  ok(p, 'verify');
});

test('with --parallel, independent packets are built at once, knowing the PRD, and land together', async () => {
  const meet =
    'touch $CT2_PROJECT/../at-$CT2_TICKET; until [ $(ls $CT2_PROJECT/../at-* | wc -l) -ge 2 ]; do sleep 0.05; done';
  const p = await autoProject({ ...THREE, build: { ...USUAL_STEPS.build, sh: meet } });
  const { code, json } = p.full('--parallel', '2');
  expect([code, json.handoff[0], p.onMain()]).toEqual([
    0,
    'Complete. 3 of 3 tickets are done. Landed on main.',
    ['app.js', 'archive.js', 'export.js', 'mail.js'],
  ]);
  expect(p.prompts('build')).toEqual(Array(3).fill(expect.stringContaining('Orders can be exported.')));
});

test('killed at each step, it resumes and repeats no finished step or commit', () => {
  const p = demo(THREE);
  // Each call kills its supervisor the first time that it is made, and so does each commit, and each run of the gate.
  const once = `mark="${p.path('../marks')}/$1"; test -e "$mark" && exit; touch "$mark"; kill -9 $(grep -o '"pid": *[0-9]*' ${p.path('.ct2/runs')}/*/events.jsonl | tail -1 | tr -dc 0-9)`;
  p.write('../marks/kill.sh', once);
  const kill = (name) => `sh ${p.path('../marks/kill.sh')} ${name}`;
  const steps = { ...USUAL_STEPS, ...THREE, plan: { answer: { plan: 'Add it.' } } };
  p.script(
    Object.fromEntries(
      Object.entries(steps).map(([name, turn]) => [name, { ...turn, sh: kill(`${name}-$CT2_TICKET`) }]),
    ),
  );
  for (const hook of ['post-commit', 'post-merge'])
    fs.writeFileSync(p.path(`.git/hooks/${hook}`), `#!/bin/sh\n${kill(`${hook}-$(git rev-parse HEAD)`)}`, {
      mode: 0o755,
    });
  p.set('test', `${kill('gate')}; true`);

  let [{ code }, kills] = [p.ct2('auto', 'full', 'prd.md'), 0];
  for (; code === 'SIGKILL'; kills++) ({ code } = p.ct2('auto', 'resume'));
  const count = (step) => p.prompts(step).length;
  expect([
    code,
    kills >= 14,
    ...['split', 'score', 'plan', 'build', 'review', 'self-review', 'final-review'].map(count),
  ]).toEqual([0, true, 2, 2, 6, 6, 6, 2, 2]);
  expect(p.git('log', '--format=%s', '--no-merges', '-4', 'main').split('\n').sort()).toEqual([
    'Add archive',
    'Add export',
    'Add mail',
    'Change the code',
  ]);
  expect(p.git('worktree', 'list')).not.toContain('ct2-checkout');
  ok(p, 'verify');
});

test('it can be paused, lets no second run in, and is stopped for good', async () => {
  const p = await autoProject({ split: { ...USUAL_STEPS.split, wait: 'go' }, build: { wait: 'never' } });
  const first = p.start('auto', 'full', 'prd.md', '--json');
  await until(p.steps).toContain('split');
  expect(p.full().json.error.code).toBe('busy');
  ok(p, 'auto', 'pause');
  p.write('../go', '');
  expect([(await first).code, p.auto('status').json.status, p.steps()]).toEqual([5, 'paused', ['split']]);

  const second = p.start('auto', 'resume');
  await until(p.steps).toContain('build');
  expect(p.auto('status').json.capsule).toMatchObject({ 'active packet': 'Add a', 'current owner': 'forge' });
  await p.start('auto', 'stop');
  await second;
  expect([p.auto('status').json.status, p.auto('resume').json.error.message, p.stateOf()]).toEqual([
    'stopped',
    expect.stringContaining('stopped for good'),
    'in-progress',
  ]);
});

test('a torn line of the log is named, kept, and passed over', async () => {
  const p = await autoProject({ 'final-review': [{ exit: 1 }, USUAL_STEPS['final-review']] });
  expect(p.full().code).toBe(5);
  const log = `${p.runFolder()}/events.jsonl`;
  // At its end, and where its packet was first set down.
  const torn = p
    .read(log)
    .slice(0, -20)
    .replace(/("proposal".*\n)(?=[^]*"building")/g, (line) => (line.includes('"packet"') ? '\n' : line));
  p.write(log, torn);
  const resumed = p.auto('resume');
  expect([
    resumed.code,
    resumed.stderr,
    p.read(log).startsWith(`${torn}\n`),
    states(resumed),
    p.prompts('build').length,
  ]).toEqual([0, expect.stringContaining(`, ${torn.split('\n').length} of ${log} is torn`), true, ['done'], 1]);
});

test.each([
  [['full', 'docs/missing.md'], /There is no file docs\/missing.md/],
  [['full', 'docs/export prd.md'], /There is no file/],
  [['full'], /needs a target/],
  [['full', 'prd.md', '--timed', 'soon'], /a time such as 45m/],
  [['full', 'prd.md', '--deliver', 'pr'], /needs a remote/],
  [['full', 'prd.md', '--explorers', '2'], /give --parallel/],
  [['full', 'prd.md', '--boundary', 'lib'], /There is no lib/],
  [['prd', 'Exports', '--review-until', 'clean'], /changes no code/],
  [['prd', 'Exports', '--build'], /is for design/],
  [['prd', 'Exports', '--out', 'prd.md'], /never overwritten/],
  [['prd', 'Exports', '--out', '../prd.md'], /inside the project/],
  [['clean'], /there are none/],
  [['resume'], /There is no run/],
])('%j is refused, and nothing is started', async (args, cause) => {
  const p = await autoProject();
  const { code, json } = p.auto(...args);
  expect([code > 0, json.error.message, p.ledger.list('.ct2/runs'), p.calls()]).toEqual([
    true,
    expect.stringMatching(cause),
    [],
    [],
  ]);
});

test('check-plan names each placeholder outside a fence', () => {
  const p = new Project();
  p.write(
    'plan.md',
    ['TODO: this', '```', 'TBD', '```', '| a | pending |', '| pending review | b |', '- [ ] open', '- [x] TBD'].join(
      '\r\n',
    ),
  );
  expect(p.ct2('auto', 'check-plan', 'plan.md')).toMatchObject({
    code: 1,
    stdout: 'plan.md:1: TODO\nplan.md:5: a pending cell\nplan.md:7: an open box\nplan.md:8: TBD\n',
  });
});
