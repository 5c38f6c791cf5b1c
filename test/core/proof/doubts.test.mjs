import { expect, test } from 'vitest';
import { approves, builds, proposal, scriptAgents } from '../../support/agent-script.mjs';
import { ok } from '../../support/day.mjs';
import { configure, withTicket } from '../checkouts/support.mjs';
import { ADDS, BROKEN, finish, FIXED, HEAD, SUBTRACTS, verdictOn, withCode } from './support.mjs';

const NOTES = { notes: 'test/add.test.js holds the tests.' };
const HONEST = builds({ 'src/add.js': FIXED, 'test/add.test.js': HEAD + SUBTRACTS + ADDS }, NOTES);
const DROPS_SUB = builds({ 'src/add.js': FIXED.replace('a - b', '0'), 'test/add.test.js': HEAD + ADDS }, NOTES);
const accepts = {
  ...approves,
  answer: { ...approves.answer, doubts: [{ code: 'tests-changed', accept: true, why: 'It is meant.' }] },
};
const promptsOf = (p, step) =>
  p
    .calls()
    .filter((call) => call.step === step)
    .map(({ prompt }) => prompt);

test('the builder hears of a doubt once, and can write a real test', async () => {
  const p = await withTicket(await withCode(), 'node --test', { build: [builds({ 'src/add.js': FIXED }), HONEST] });
  ok(p, 'run', '--land');
  expect(promptsOf(p, 'build').map((prompt) => prompt.includes('passes-without-change'))).toEqual([false, true]);
  expect(verdictOn(p)).toBe('proven');
});

test('no run on the same code is repeated for the reviewers or for landing', async () => {
  const p = await withCode();
  await withTicket(p, `echo >> ${p.path('../runs')}; node --test`, { build: HONEST });
  ok(p, 'run', '--land');
  // The probe, the builder's own run, and the three trials.
  expect(p.read('../runs')).toHaveLength(5);
});

test('the two reviewers have different jobs, and neither is told to run ct2', async () => {
  const p = await withTicket(await withCode(), 'node --test', { build: HONEST });
  p.write(
    '.ct2/config/ct2-lens-cc-role.md',
    '2. Run the bound checks yourself: `ct2 ac-verify ID`.\nMind our naming.\n',
  );
  ok(p, 'run');
  const [cc, cx] = ['lens-cc', 'lens-cx'].map((role) => p.calls().find((call) => call.role === role).prompt);
  expect([cc, cx]).toEqual([
    expect.stringMatching(/right change[^]*Mind our naming/),
    expect.stringContaining('does it work'),
  ]);
  expect(cc + cx).not.toContain('`ct2 ');
});

test('reviewers hear of a gate that fails on the base too and of the checks without the change, and nothing twice', async () => {
  const p = await withCode();
  configure(p, 'gates:', '  tidy: test -d src', '  docs: test -f MANUAL.md');
  await withTicket(p, 'node --test', { build: HONEST });
  ok(p, 'run');
  const [prompt] = promptsOf(p, 'review');
  expect(prompt).toMatch(/without the change\s+`+\nAC1 failed[^]*tidy passed[^]*docs failed.*\nOn the base it failed/);
  expect(prompt).not.toMatch(/Answer each doubt|unread|Reject when/);
  expect([prompt.match(/one of two/g).length, prompt.includes('These block:')]).toEqual([1, true]);
});

test('a changed test holds an unattended landing until both reviewers, or a person, accept it', async () => {
  const p = await withTicket(await withCode(), 'node --test', { build: DROPS_SUB, 'lens-cc/review': accepts });
  const { stdout } = p.ct2('run', '--land');
  expect([verdictOn(p), p.read('src/add.js')]).toEqual(['checked tests-changed', BROKEN]);
  expect(promptsOf(p, 'review')[0]).toMatch(/Answer each doubt[^]*tests-changed .*subtracts.*\n.*Does the ticket ask/);
  for (const text of [stdout, ok(p, 'show', '001').stdout, ok(p, 'needs-you').stdout])
    expect(text).toMatch(/tests-changed.*test\/add\.test\.js/);

  const agent = p.withEnv({ CT2_ROLE: 'forge' });
  expect([
    agent.ct2('land', '001').code,
    agent.ct2('accept', '001', 'tests-changed').code,
    p.ct2('accept', '001', 'typo').code,
  ]).toEqual([4, 2, 1]);
  ok(p, 'accept', '001', 'tests-changed', '--reason', 'Nobody subtracts.');
  expect(ok(p, 'show', '001', '--json').json.assurance).toMatchObject({
    level: 'proven',
    doubts: [{ files: ['test/add.test.js'], accepted: true }],
  });
  expect(ok(p, 'baseline', '--json').json.insights.levels).toEqual({
    proven: 1,
    checked: 0,
    reviewed: 0,
    unverified: 0,
  });
});

test('accepted by both reviewers, it lands as proven', async () => {
  const p = await withTicket(await withCode(), 'node --test', { build: DROPS_SUB, review: accepts });
  ok(p, 'run', '--land');
  expect([verdictOn(p), p.read('src/add.js') === BROKEN]).toEqual(['proven tests-changed', false]);
});

test('a person can land over a doubt, and is told of it', async () => {
  const p = await finish(await withCode(), 'node --test', DROPS_SUB.write);
  expect(ok(p, 'land', '001').stderr).toMatch(/checked, and not proven.*test\/add\.test\.js/);
  expect(p.ct2('accept', '001', 'passes-without-change').code).toBe(1);
});

test("what an agent puts on the base during its step stays in the reviewers' diff", async () => {
  const sh =
    'git stash -q && git switch -q --detach && echo hidden > src/hidden.js && git add -A && git commit -qm Hide && git update-ref refs/remotes/origin/main HEAD && git switch -q - && git merge -q origin/main && git stash pop -q';
  const p = await withTicket(await withCode(), 'node --test', { build: { ...HONEST, sh } });
  ok(p, 'run');
  expect(promptsOf(p, 'review')[0]).toContain('+hidden');
});

test('forge tells the builder the gates, and hands back one that its change breaks', async () => {
  const p = await withCode();
  configure(p, 'gates:', '  tidy: "! grep -r TODO src"', '  docs: test -f MANUAL.md');
  await withTicket(p, 'node --test', {
    build: [builds({ ...HONEST.write, 'src/add.js': `${FIXED}// TODO` }, NOTES), HONEST],
  });
  expect(ok(p, 'run', '--land').stderr).toMatch(/docs gate fails on main too/);
  expect(promptsOf(p, 'build')).toEqual([
    expect.stringContaining('tidy: ! grep'),
    expect.stringContaining('tidy gate failed'),
  ]);
});

test('a landing that would break a gate is refused, and the card keeps the cause', async () => {
  const p = await finish(await withCode(), 'grep -q "a + b" src/add.js', { 'src/add.js': FIXED.replace('a - b', '0') });
  const main = p.git('rev-parse', 'main');
  expect(p.ct2('land', '001')).toMatchObject({ code: 1, stderr: expect.stringContaining('breaks the test gate') });
  expect(p.git('rev-parse', 'main')).toBe(main);
  expect(ok(p, 'show', '001', '--json').json.marks).toContainEqual(
    expect.objectContaining({
      label: 'Landing failed',
      offer: 'follow-up',
      detail: expect.stringContaining('test gate'),
    }),
  );
  expect(ok(p, 'needs-you').stdout).toContain('ct2 follow-up 001');
});

test('a gate that is red on the base still holds a change that breaks another of its tests', async () => {
  const p = await withCode();
  p.commit({ 'test/add.test.js': HEAD + SUBTRACTS + ADDS });
  await finish(p, 'grep -q "a [*] b" src/add.js', { 'src/add.js': BROKEN.replace('a - b', 'a * b') });
  expect(p.ct2('land', '001').stderr).toContain('breaks the test gate');
});

test("a landed ticket's check holds a later landing, until a person retires it", async () => {
  const p = await withCode({ 'src/word.txt': '' });
  ok(await finish(p, 'grep -q one src/word.txt', { 'src/word.txt': 'one' }), 'land', '001');
  await finish(p, 'grep -q two src/word.txt', { 'src/word.txt': 'two' }, '002');
  expect(p.ct2('land', '002').stderr).toMatch(/breaks AC1 of the landed ticket 001.*--retire 1/);
  expect(p.ct2('recheck', '001', '--retire', '1').stderr).toContain('--reason');
  ok(p, 'recheck', '001', '--retire', '1', '--reason', '002 changes the word');
  ok(p, 'land', '002');
  ok(p, 'recheck');
  expect(ok(p, 'show', '001').stdout).toContain('Retired: 002 changes the word');
});

test.each([
  ['test -f src/add.js', 'backlog', /pass already/],
  ['no-such-runner', 'draft', /left in draft.*cannot start/],
])('helm runs the proposed check "%s" before it seals', async (check, state, said) => {
  const p = await withCode();
  const tickets = [proposal('sum', { criteria: [{ text: 'One and two make three.', check, covers: [1] }] })];
  scriptAgents(p.dir, { shape: { answer: { requirements: ['Add.'], tickets } } });
  expect([p.ct2('helm', 'Add numbers', '--seal').stdout, p.stateOf()]).toEqual([expect.stringMatching(said), state]);
});
