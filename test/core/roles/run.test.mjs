import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeDemo } from '../../../scripts/demo.mjs';
import { addLesson } from '../../../src/core/reviews/lessons';
import { approves, builds, plans, rejects, scriptAgents } from '../../support/agent-script.mjs';
import { dependsOn, ok } from '../../support/day.mjs';
import { Project } from '../../support/scratch-project.mjs';
import { CHECKS, withAgents, WORK } from './support.mjs';

test('the demo ticket goes through a rejection to done', async () => {
  const p = new Project(makeDemo(new Project().dir));
  ok(p, 'put-back', '006');
  const demo = (file) => fs.readFileSync(path.join(import.meta.dirname, '../../../demo', file), 'utf8');
  const code = demo('src/split.js').replace(
    /(export function \w+\(\w+, (\w+)\) \{\n)/,
    "$1  if ($2.length === 0) throw new Error('Nobody shares this expense.');\n",
  );
  const tests = `${demo('test/split.test.js')}\ntest('refuses an expense that nobody shares', () => assert.throws(() => split(100, [])));\n`;
  addLesson(p.ledger, { ticket: '004', category: 'missing-regression-test', rule: 'Test the empty list.' });
  const calls = scriptAgents(p.dir, {
    plan: [plans(), plans('Test the empty list.\n\n## Rework Resolutions\n- No test of the refusal: add one.')],
    build: [builds({ 'src/split.js': code }), builds({ 'test/split.test.js': tests })],
    'lens-cx/review': [rejects('No test of the refusal'), approves],
  });

  const { json } = ok(p, 'run', '007', '--json');
  expect(json).toMatchObject({ complete: true, tickets: [{ state: 'done', round: 1, landing: 'not-landed' }] });
  const [cc, cx] = ['lens-cc', 'lens-cx'].map((role) => calls().findLast((call) => call.role === role).prompt);
  expect([
    /No test of the refusal/.test(cc),
    /No test of the refusal/.test(cx),
    /Test the empty list/.test(cc + cx),
  ]).toEqual([false, true, false]);
  const builders = calls().filter(({ step }) => step === 'build');
  expect([builders[0], builders.at(-1)].map(({ prompt }) => prompt.includes('last round is already in'))).toEqual([
    false,
    true,
  ]);
  expect(ok(p, 'needs-you').stdout).not.toContain('1 of 1 done');
  expect(ok(p, 'cost', '--json').json).toMatchObject({ events: 8, unknown_cost_events: 8, fanout: { runs: 2 } });
  ok(p, 'verify');
});

test('a blocked ticket is parked, and independent ones go on', async () => {
  const p = await withAgents({ 'plan/001': { answer: { blocked: 'Which errors?' } }, build: builds(WORK) });
  await p.add('backlog', { id: '002', title: 'Waits', fields: dependsOn('001') });
  await p.add('backlog', { id: '003', title: 'Free', checks: CHECKS });
  ok(p, 'goal', 'start', 'Retry', '--slug', 'retry');
  const { code, json } = p.ct2('run', '--goal', 'retry', '--land', '--json');
  expect([code, ...json.tickets.map(({ state, blocked, landing }) => [state, blocked ?? landing])]).toEqual([
    5,
    ['backlog', 'Which errors?'],
    ['backlog', expect.stringContaining('Waits for 001')],
    ['done', 'landed'],
  ]);
  expect(ok(p, 'needs-you', '--json').json.needs.map(({ kind }) => kind)).toEqual(['blocked']);
  expect([p.list('.ct2/codex/scopes'), p.list('.ct2/codex/ledgers')]).toEqual([
    ['retry.json'],
    ['retry-ct2-forge.audit.json', 'retry-ct2-forge.json'],
  ]);
});

test('a reply that comes while the run goes on is taken up', async () => {
  const p = await withAgents({
    'plan/001': [{ answer: { blocked: 'Which errors?' } }, plans()],
    'plan/002': { ...plans(), wait: 'go' },
    build: builds(WORK),
  });
  await p.add('backlog', { id: '002', title: 'Free', checks: CHECKS });
  const run = p.start('run');
  await expect.poll(() => p.calls().length, { timeout: 90_000 }).toBe(2);
  ok(p, 'inbox', 'reply', ok(p, 'needs-you', '--json').json.needs[0].path.split('/').at(-1), '--body', 'All.');
  p.write('../go', '');
  expect([(await run).code, p.stateOf('001')]).toEqual([0, 'done']);
});

test('endless rejections end in escalation', async () => {
  const p = await withAgents({
    plan: plans('## Rework Resolutions\n- Wrong: mend.'),
    build: builds(WORK),
    review: rejects('Wrong'),
  });
  p.set('max_review_rounds', 2);
  expect([p.ct2('run', '--json').json.escalated, p.calls().length]).toEqual([['001-ticket.md'], 8]);
});

test('a rate limit is waited out with the clock stopped, and costs no call', async () => {
  const stamp = (name) => `cp $CT2_PROJECT/.ct2/.meta/001.started $CT2_PROJECT/../${name}`;
  const p = await withAgents(
    {
      build: [
        { answer: { rate_limited: 2 }, sh: stamp('before') },
        { ...builds(WORK), sh: stamp('after') },
      ],
    },
    { settings: { max_calls: 2 } },
  );
  ok(p, 'run');
  expect(Date.parse(p.read('../after').trim()) - Date.parse(p.read('../before').trim())).toBe(2000);
});

test.each([
  ['--max-tokens', '500', '500 tokens'],
  ['--max-usd', '1', '$1'],
  ['--max-minutes', '10', '10 min'],
])('%s stops the whole run, with its work kept', async (flag, value, words) => {
  const hangs = flag === '--max-minutes' && { wait: 'never' };
  const p = await withAgents({ plan: { answer: { plan: 'Do it.', usage: { usd: 1, input_tokens: 600 } }, ...hangs } });
  await p.add('backlog', { id: '002', title: 'Next' });
  const { code, stdout } = (hangs ? p.jumpingAt('../agent-calls') : p).ct2('run', flag, value);
  expect([code, stdout, p.steps().includes('build'), p.stateOf('002')]).toEqual([
    5,
    expect.stringContaining(`its cap of ${words}`),
    false,
    'backlog',
  ]);
});

describe('a goal', () => {
  test('is complete only when its tickets are done and its check passes', async () => {
    const p = await withAgents({}, { stage: 'done' });
    ok(p, 'goal', 'start', 'Ship', 'it', '--slug', 'ship', '--outcome-check', 'test -e shipped');
    const audit = () => p.ct2('goal', 'audit', 'ship');
    expect([audit().code, audit().json.empty]).toEqual([1, true]);
    ok(p, 'goal', 'add-ticket', 'ship', '1');
    expect([audit().json.outcome_check.ok, p.ct2('goal', 'complete', 'ship').code]).toEqual([false, 1]);
    p.write('shipped', '');
    expect([audit().code, ok(p, 'goal', 'complete', 'ship', '--json').json.status]).toEqual([0, 'complete']);
  });

  test('holds forge to its tickets, can be paused, and takes only a plain name', async () => {
    const p = await withAgents({ build: builds(WORK) });
    ok(p, 'goal', 'start', 'Nothing yet', '--slug', 'empty', '--mode', 'production');
    expect(ok(p, 'forge', '--once', '--goal', 'empty', '--json').json.ticket).toBe(null);
    ok(p, 'goal', 'pause', 'empty');
    expect(p.ct2('run', '--goal', 'empty').stderr).toContain('ct2 goal resume empty');
    expect(ok(p, 'goal', 'resume', 'empty', '--json').json.status).toBe('open');
    expect(['../x', 'empty'].map((slug) => p.ct2('goal', 'start', 'X', '--slug', slug).code)).toEqual([2, 1]);
  });
});

test('role-run passes on the role and the exit code, and reads usage from the output', async () => {
  const p = await withAgents({}, { stage: null });
  const script = 'echo $CT2_ROLE; echo \'{"total_cost_usd": 0.5, "usage": {"output_tokens": 7}}\'; exit 3';
  expect(p.ct2('role-run', '--role', 'forge', '--', 'sh', '-c', script)).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/^forge\n/),
  });
  expect(ok(p, 'cost', '--json').json.roles.forge).toMatchObject({ total_usd: 0.5, output_tokens: 7, failures: 1 });
});
