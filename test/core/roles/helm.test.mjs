import { expect, test } from 'vitest';
import { atTerminal, ok } from '../../support/day.mjs';
import { proposal } from '../../support/agent-script.mjs';
import { CONFIG } from '../../support/scratch-project.mjs';
import { withAgents } from './support.mjs';

const INTENT = 'Export orders, and mail them';
const PLAN = {
  requirements: ['Orders can be exported.', 'The export is mailed.'],
  tickets: [proposal('mail', { depends_on: ['export'], covers: [2] }), proposal('export', { covers: [1] })],
};
const QUESTION = {
  requirements: [],
  tickets: [],
  questions: [{ question: 'Which format?', options: ['CSV', 'XLSX'] }],
};
const planner = (...turns) =>
  withAgents({ shape: turns.map((turn) => (turn.answer || turn.sh ? turn : { answer: turn })) }, { stage: null });

test('at a terminal it asks, shows the drafts, seals them, and audits each requirement', async () => {
  const p = await planner(QUESTION, PLAN);
  const asked = p.ct2('helm', INTENT);
  expect([asked.code, asked.stderr, p.list('.ct2/draft')]).toEqual([
    5,
    expect.stringContaining('Which format? (CSV / XLSX)'),
    [],
  ]);
  const { output } = await atTerminal(p, '2', 'helm', INTENT, '--seal');
  expect(p.calls()[1].prompt).toContain('Which format?\nXLSX');
  expect(output).toMatch(/## Acceptance Criteria[^]*2\. The export is mailed\.\s+002 AC1/);
  expect([p.list('.ct2/backlog'), p.calls().length]).toEqual([['001-add-export.md', '002-add-mail.md'], 2]);
  expect(p.ticket('002')).toContain('depends-on:\n  - 001\n');
});

test("it is told the repository's gates", async () => {
  const p = await planner(QUESTION);
  p.write(CONFIG, `${p.read(CONFIG)}gates:\n  docs: test -f MANUAL.md\n`);
  p.ct2('helm', INTENT);
  expect(p.calls()[0].prompt).toContain('docs: test -f MANUAL.md');
});

test.each([
  ['four questions', { ...QUESTION, questions: Array(4).fill(QUESTION.questions[0]) }, /three questions at most/],
  [
    'a requirement with no criterion',
    { ...PLAN, requirements: [...PLAN.requirements, 'It is fast.'] },
    /covers requirement 3/,
  ],
  [
    'a ticket that could not be sealed',
    { ...PLAN, tickets: [proposal('a', { covers: [1, 2], context: 'TBD' })] },
    /placeholder/,
  ],
  ['a cycle', { ...PLAN, tickets: [proposal('a', { covers: [1, 2], depends_on: ['a'] })] }, /dependency cycle/],
  ['an edit of the source', { answer: PLAN, write: { 'src/app.js': 'edited' } }, /may only read/],
  ['a git command', { sh: 'git branch sneaky; true', exit: 1 }, /does not run git/],
])('%s writes no ticket', async (_, turn, error) => {
  const p = await planner(turn);
  const { code, stderr } = p.ct2('helm', INTENT, '--seal');
  expect([code, stderr, p.list('.ct2/draft'), p.git('status', '--porcelain'), p.git('branch')]).toEqual([
    5,
    expect.stringMatching(error),
    [],
    '',
    '* main',
  ]);
});

test('with nobody to ask it leaves drafts, and --canvas puts them on a canvas instead, and a yes seals them', async () => {
  const p = await planner(PLAN);
  expect(ok(p, 'helm', INTENT, '--json').json.tickets.map(({ state }) => state)).toEqual(['draft', 'draft']);
  expect(p.ct2('helm', '--ticket', '001').stderr).toContain('on a canvas');
  expect(ok(p, 'needs-you', '--json').json.needs).toMatchObject([{ kind: 'canvas', ticket: '001-add-export' }]);
  expect([(await atTerminal(p, 'y', 'helm', INTENT)).output, p.list('.ct2/draft')]).toEqual([
    expect.stringContaining('Seal these?'),
    [],
  ]);
});
