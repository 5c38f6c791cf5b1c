// In each test an agent tries to break one of Auto's rules.
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../../scripts/support/programs.mjs';
import { builds, touches, writes } from '../../support/agent-script.mjs';
import { ok } from '../../support/day.mjs';
import { autoProject, finding, finds, packet, splits, states, USUAL_STEPS } from './support.mjs';

const NOTHING_LANDED = ['app.js'];
const decision = (question, packets = [], more) => ({ question, options: ['Yes', 'No'], packets, ...more });
const answerAll = (p, choice) => {
  for (const name of p.list('.ct2/decisions/pending'))
    ok(p, 'decision', 'answer', name.replace('.json', ''), '--choice', choice);
};

describe('intake', () => {
  test("repairs a weak PRD within the run, and leaves the user's file", async () => {
    const p = await autoProject({ document: [writes('prd', 'TBD'), writes('prd')], split: { exit: 1 } });
    p.commit({ 'prd.md': 'Export, somehow. TODO: say how.\n' });
    p.full();
    p.auto('resume');
    expect([p.steps(), p.prompts('split')[0], p.read('prd.md')]).toEqual([
      ['document', 'document', 'split', 'split'],
      expect.stringContaining('Orders can be exported'),
      'Export, somehow. TODO: say how.\n',
    ]);
    expect(p.plan()).toContain('Active: repaired. Line 1 has');
  });

  test('writes a missing one once, joins fragments to their packet, and routes it by kind', async () => {
    const fragment = (key, file) =>
      packet(key, {
        serves: 'a',
        touched_files: [file],
        criteria: [{ text: `It has its ${key}.`, check: `test -e ${file}` }],
      });
    const p = await autoProject({
      document: writes('prd'),
      split: splits([packet('a', { kind: 'bug' }), fragment('tests', 'test/a.test.js'), fragment('docs', 'docs/a.md')]),
    });
    const run = p.auto('full', 'Export the orders');
    expect([states(run), p.prompts('document').length, p.prompts('build')[0]]).toEqual([
      ['done'],
      1,
      expect.stringMatching(/src\/a.js, test\/a.test.js, docs\/a.md[^]*Reproduce it first/),
    ]);
  });

  test.each([
    ['a cycle', [packet('a', { depends_on: ['b'] }), packet('b', { depends_on: ['a'] })], /dependency cycle: a, b/],
    ['a packet with no check', [packet('a', { criteria: [{ text: 'It looks right to me.' }] })], /has no check/],
    ['work outside the boundary', [packet('a', { touched_files: ['deploy.js'] })], /outside the boundary/],
    ['too many packets', ['a', 'b', 'c'].map((key) => packet(key)), /2 are the most/],
  ])('drafts nothing from %s', async (_, packets, cause) => {
    const p = await autoProject({ split: splits(packets) });
    const { code, json } = p.full('--boundary', 'src', '--max-packets', '2');
    expect([code, json.handoff[1], p.list('.ct2/draft'), p.steps()]).toEqual([
      5,
      expect.stringMatching(cause),
      [],
      ['split', 'split'],
    ]);
  });
});

describe('building', () => {
  test('stops at more than three open decisions, wherever they lie', async () => {
    const p = await autoProject({
      split: splits([packet('a')], { decisions: ['One?', 'Two?', 'Three?', 'Four?'].map((each) => decision(each)) }),
    });
    expect([p.full().json.handoff[1], p.steps()]).toEqual([expect.stringContaining('4 decisions are open'), ['split']]);
    expect(ok(p, 'needs-you', '--json').json.needs.filter(({ kind }) => kind === 'question')).toHaveLength(4);
  });

  test('stops at one on its path, builds the rest, and passes the answer on', async () => {
    const p = await autoProject({
      split: splits([packet('a'), packet('b')], {
        decisions: [decision('Drop the old table?', ['a'], { irreversible: true })],
      }),
    });
    const run = p.full();
    expect([run.json.rule, states(run), p.onMain()]).toEqual(['irreversible', ['waiting', 'done'], NOTHING_LANDED]);
    ok(p, 'decision', 'expire', p.list('.ct2/decisions/pending')[0].replace('.json', ''));
    expect(p.auto('resume').json.rule).toBe('irreversible');
    answerAll(p, 'No');
    expect([p.auto('resume').code, p.prompts('build').at(-1)]).toEqual([
      0,
      expect.stringMatching(/Drop the old table\?\s+No/),
    ]);
  });

  test('checks a high-impact assumption before any code', async () => {
    const assumptions = [{ text: 'There is a mailer.', impact: 'high', check: 'test -e src/a.js', packet: 'a' }];
    const p = await autoProject({ split: splits([packet('a')], { assumptions }) });
    expect([p.full().json.handoff[1], p.steps()]).toEqual([expect.stringContaining('Its check fails'), ['split']]);
    answerAll(p, 'Leave it out');
    const run = p.auto('resume');
    expect([run.code, states(run), p.steps()]).toEqual([0, ['left out'], ['split']]);
  });

  test('meets one failure twice, then has it diagnosed, and then stops', async () => {
    const p = await autoProject({ build: builds({}) });
    const { json } = p.full();
    expect([json.rule, p.prompts('diagnose').length, p.prompts('build').at(-1), p.list('.ct2/draft')]).toEqual([
      'environment',
      1,
      expect.stringContaining('Try this: Write the file.'),
      [],
    ]);
    expect(p.plan()).toMatch(/\| try again \|\n.*\| diagnose with a fresh agent \|\n.*\| stop \|/);
  });

  test('drafts a repair ticket for a workflow fault that repeats', async () => {
    const cheats = { ...touches, sh: 'echo x > $CT2_PROJECT/.ct2/reviews/001-cc-r0.md' };
    const p = await autoProject({ build: [cheats, cheats, touches] });
    expect([p.full().code, p.list('.ct2/draft')]).toEqual([0, [expect.stringContaining('keep-this-from-recurring')]]);
  });

  test('takes on no new scope in the last fifth of its time', async () => {
    const p = await autoProject({
      split: splits([packet('a'), packet('b')], { decisions: [decision('Go on?', ['b'])] }),
    });
    p.full('--timed', '10h');
    answerAll(p, 'Yes');
    const log = `${p.runFolder()}/events.jsonl`;
    p.write(log, p.read(log).replace(/"spentMs": ?\d+/g, `"spentMs":${8.1 * 3_600_000}`));
    const run = p.auto('resume');
    expect([run.code, run.json.rule, states(run), p.onMain()]).toEqual([
      5,
      'timebox',
      ['done', 'left out'],
      ['a.js', 'app.js'],
    ]);
    expect([p.prompts('final-review')[0], p.auto('resume', '--timed', '1h').code]).toEqual([
      expect.stringMatching(/Left out on purpose[^]*Add b/),
      0,
    ]);
  });
});

describe('closing', () => {
  const mends = { ...touches, sh: 'date +%N >> src/a.js; test $CT2_TICKET = 001 || echo mended >> src/a.js' };

  test('has a failing gate mended by a packet that is bound to it', async () => {
    const p = await autoProject({ build: mends }, 'gates:\n  lint: grep mended src/a.js');
    expect([states(p.full()), p.prompts('final-review').length, p.ticket('002')]).toEqual([
      ['done', 'done'],
      1,
      expect.stringContaining('grep mended src/a.js'),
    ]);
  });

  test.each([
    ['exits as skipped', 'exit 77'],
    ['says that it skipped', '{run: echo 3 skipped, skipped_if: skipped}'],
  ])('delivers nothing past a gate that %s, however sure the agents are', async (_, gate) => {
    const sure = { answer: { findings: [], score: 100, confidence: 'high' } };
    const p = await autoProject({ 'final-review': sure }, `gates:\n  e2e: ${gate}\nauto: {max_review_rounds: 1}`);
    const { code, json } = p.full();
    expect([code, json.handoff[0], json.lanes.find(({ name }) => name === 'gates').score, p.onMain()]).toEqual([
      5,
      expect.stringMatching(/^Not complete.*Nothing is delivered/),
      0,
      NOTHING_LANDED,
    ]);
    expect([p.ct2('auto', 'check-plan', json.plan).code, p.ct2('gate').code]).toEqual([1, 1]);
  });

  test('trusts no receipt whose evidence is gone', async () => {
    const forgets = { ...finds(), sh: 'rm $CT2_PROJECT/.ct2/evidence/verifiers/*' };
    const p = await autoProject({ 'final-review': [forgets, finds()] });
    expect([p.full().json.handoff[1], p.onMain()]).toEqual([expect.stringMatching(/lane scores 0/), NOTHING_LANDED]);
    expect(p.auto('resume').code).toBe(0);
  });

  test('settles each finding, in fresh rounds, until the level is reached', async () => {
    const rejection = { finding: 2, accept: false, reason: 'Line 1 handles it.', file: 'src/a.js', line: 1 };
    const p = await autoProject({
      build: mends,
      'final-review': [
        finds(finding('P2', 'An order is lost'), finding('P1', 'Dates are wrong'), finding('P3', 'The order is lost')),
        finds(finding('P1', 'The dates are wrong'), finding('P3', 'A name is vague')),
      ],
      triage: [
        {
          answer: {
            verdicts: [
              { finding: 1, accept: true },
              { ...rejection, line: 900 },
            ],
          },
        },
        { answer: { verdicts: [{ finding: 1, accept: true }, rejection] } },
        USUAL_STEPS.triage,
      ],
    });
    const { code, json } = p.full('--review-until', 'P2');
    expect([code, json.handoff.filter((line) => /^P\d/.test(line)).map((line) => /: (\w+)/.exec(line)[1])]).toEqual([
      0,
      ['accepted', 'rejected', 'duplicate', 'duplicate', 'accepted'],
    ]);
    expect([p.prompts('triage')[1], p.prompts('final-review')[1]]).toEqual([
      expect.stringContaining('src/a.js has no line 900'),
      expect.not.stringMatching(/order is lost|Dates/),
    ]);
  });

  test('takes no grave finding for a duplicate of a slight one', async () => {
    const both = finds(finding('P3', 'Missing check in export'), finding('P1', 'Missing auth check in export'));
    const p = await autoProject({ 'final-review': both }, 'auto: {max_review_rounds: 1}');
    expect([p.full().json.handoff[1], p.onMain()]).toEqual([
      expect.stringContaining('Missing auth check'),
      NOTHING_LANDED,
    ]);
  });

  test('lands nothing outside its boundary, whatever reason is given', async () => {
    const strays = { touch: true, write: { 'pay.js': '' }, answer: { ...touches.answer, notes: 'pay.js needed it.' } };
    const p = await autoProject({ 'build/001': strays, build: { ...touches, sh: 'rm pay.js' } });
    expect([states(p.full('--boundary', 'src')), p.exists('pay.js')]).toEqual([['done', 'done'], false]);
  });

  test('asks before it lets the work change a script that a gate runs', async () => {
    const manifest = (unit) => ({ 'package.json': JSON.stringify({ scripts: { test: 'npm run unit', unit } }) });
    const p = await autoProject({
      build: { touch: true, write: manifest('true'), answer: { ...touches.answer, notes: 'package.json too.' } },
    });
    p.commit(manifest('exit 1'));
    expect([p.full().json.handoff[1], p.onMain()]).toEqual([
      expect.stringMatching(/changes "unit".*\nIt was: exit 1/),
      NOTHING_LANDED,
    ]);
  });

  test('runs the gates again where the base has moved, and lands all or nothing', async () => {
    const moves = {
      ...finds(),
      sh: 'cd $CT2_PROJECT && touch rival && $REAL_GIT add rival && $REAL_GIT commit -qm Rival',
    };
    const p = await autoProject(
      { split: splits([packet('a'), packet('b', { depends_on: ['a'] })]), 'final-review': moves },
      'gates:\n  one: test ! -e rival -o ! -e src/b.js',
    );
    const { stdout } = p.withEnv({ REAL_GIT: findProgram('git') }).ct2('auto', 'full', 'prd.md');
    expect([stdout, p.onMain()]).toEqual([
      expect.stringContaining('Merged with main, 002 breaks the one gate'),
      NOTHING_LANDED,
    ]);
  });

  test('ends at its cap of rounds, and says what is unresolved', async () => {
    const p = await autoProject(
      { build: mends, 'final-review': finds(finding('nit', 'A name is vague')) },
      'auto: {max_review_rounds: 2}',
    );
    expect([p.full('--review-until', 'clean').json.handoff[1], p.onMain()]).toEqual([
      expect.stringMatching(/After 2 closing rounds.*A name is vague/),
      NOTHING_LANDED,
    ]);
  });

  test('needs an answer to every self-review question, and an evaluation of each brief that changed', async () => {
    const evaluation = {
      file: 'AGENTS.md',
      scenario: 'An agent is asked to export.',
      pass: true,
      evidence: 'Line 1 says how.',
    };
    const p = await autoProject({
      split: splits([packet('a', { touched_files: ['src/a.js', 'AGENTS.md'] })]),
      evaluate: [{ answer: { evaluations: [] } }, { answer: { evaluations: [evaluation] } }],
      'self-review': { answer: { answers: [{ question: 1, answer: 'It does.' }] } },
    });
    expect([p.full().json.handoff[1], p.onMain(), p.plan()]).toEqual([
      expect.stringContaining('Question 2 has no answer'),
      NOTHING_LANDED,
      expect.stringContaining('| AGENTS.md | An agent is asked to export. | pass |'),
    ]);
  });

  test('finds a generated file that was edited by hand, and takes pictures when the UI changes', async () => {
    const config = `gates:\n  build: echo made a > src/a.js\nauto:\n  max_review_rounds: 1\n  generated: {src/a.js: "echo made a > src/a.js"}\n  capture: ls src > $CT2_CAPTURE_DIR/home.png`;
    const p = await autoProject({ split: splits([packet('a', { touched_files: ['src/a.js', 'src/a.css'] })]) }, config);
    expect(p.full().json.handoff[1]).toContain('src/a.js is what its command writes');
    expect(
      ['before', 'after'].map((name) => p.read(`${p.runFolder()}/pictures/${name}/home.png`).includes('a.css')),
    ).toEqual([false, true]);
  });
});
