import { expect, test } from 'vitest';
import { proposal } from '../../support/agent-script.mjs';
import { ok } from '../../support/day.mjs';
import { autoProject } from './support.mjs';

const INPUTS = {
  target: 'src',
  horizon: 'today',
  'stopping-rule': 'dry',
  'quality-bar': 'checked',
  sources: 'docs.example.test',
  'seal-policy': 'draft',
};
const flags = (inputs) =>
  Object.entries({ ...INPUTS, ...inputs }).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
const plan = (p, inputs) => p.ct2('helm-auto', 'Harden it', ...flags(inputs), '--json');
const cites = (file, line, url) => ({ evidence: [{ file, line, url, note: 'It is weak here.' }] });
const candidate = (key, more) => ({ ...proposal(key), ...cites('src/app.js', 2), ...more });
const rounds = (...each) => ({ discover: [...each, []].map((candidates) => ({ answer: { candidates } })) });

test('only candidates that hold become drafts, and every one is on record', async () => {
  const p = await autoProject(
    rounds(
      [
        candidate('export'),
        candidate('again', { title: 'Add the export' }),
        candidate('rival', { touched_files: ['src/export.js'] }),
        candidate('ghost', cites('src/ghost.js', 1)),
        candidate('far', cites('src/app.js', 21)),
        candidate('outer', cites('../agent-script.json', 1)),
        candidate('blog', cites('src/app.js', 1, 'https://docs.example.test.evil.test/a')),
        candidate('broad', { touched_files: [...'abcdefghi'].map((name) => `src/${name}.js`) }),
        candidate('astray', { touched_files: ['deploy.js'] }),
        candidate('vague', { criteria: [{ text: 'It is nicer to use.' }] }),
      ],
      [candidate('mail', cites('src/app.js', 1, 'https://docs.example.test/mail'))],
    ),
  );
  const { code, json } = plan(p);
  expect([code, json.ended, json.rejected.map(({ kind }) => kind)]).toEqual([
    0,
    'The candidates ran dry.',
    ['duplicate', 'overlap', ...Array(4).fill('evidence'), 'scope', 'scope', 'quality'],
  ]);
  expect([p.list('.ct2/draft'), json.overlaps, p.ticket('001')]).toEqual([
    ['001-add-export.md', '002-add-mail.md'],
    [{ pair: ['001', '002'], shared: [] }],
    expect.stringContaining('src/app.js:2'),
  ]);
  expect([
    p.read(json.ledger).match(/"candidate"/g).length,
    p.prompts('discover')[1],
    p.ledger.list('.ct2/runtime/fanout'),
  ]).toEqual([11, expect.stringContaining('It repeats'), []]);
});

test('it seals by policy, ends at its stopping rule, and records its explorers', async () => {
  const p = await autoProject({
    discover: { answer: { candidates: ['export', 'mail', 'archive'].map((key) => candidate(key)) } },
  });
  const { json } = plan(p, { 'seal-policy': 'seal', 'stopping-rule': '2 tickets', explorers: 2 });
  expect([
    json.ended,
    p.list('.ct2/backlog').length,
    p.calls().length,
    ok(p, 'cost', '--json').json.fanout.runs,
  ]).toEqual(['The stopping rule is met.', 2, 2, 1]);
});

test('a search that was killed goes on, and repeats no round or draft', async () => {
  const { discover } = rounds([candidate('export')], [], [candidate('mail')]);
  discover[1].wait = 'never';
  const p = await autoProject({ discover });
  const search = p.start('helm-auto', 'Harden it', ...flags());
  await expect.poll(() => p.calls().length, { timeout: 90_000 }).toBe(2);
  search.child.kill('SIGKILL');
  await search;
  expect([plan(p).code, p.list('.ct2/draft'), p.list('.ct2/goals').length, p.calls().length]).toEqual([
    0,
    ['001-add-export.md', '002-add-mail.md'],
    1,
    4,
  ]);
});

test('an explorer that edits is stopped, and the code stays as it was', async () => {
  const p = await autoProject({
    discover: { write: { 'src/app.js': '' }, answer: { candidates: [candidate('export')] } },
  });
  expect([plan(p).json.ended, p.list('.ct2/draft'), p.git('status', '--porcelain')]).toEqual([
    expect.stringContaining('may only read'),
    [],
    '',
  ]);
});

test('without its inputs it sends a blocked message, or waits for a decision', async () => {
  const p = await autoProject(rounds([candidate('export')]));
  expect([plan(p, { 'seal-policy': '', horizon: '' }).code, p.calls(), ok(p, 'needs-you').stdout]).toEqual([
    5,
    [],
    expect.stringContaining('needs --horizon, --seal-policy'),
  ]);
  const waiting = p.start('helm-auto', 'Harden it', ...flags({ 'seal-policy': '' }), '--wait');
  await expect.poll(() => p.ledger.list('.ct2/decisions/pending'), { timeout: 90_000 }).toHaveLength(1);
  ok(p, 'decision', 'answer', p.list('.ct2/decisions/pending')[0].replace('.json', ''), '--choice', 'seal');
  expect([(await waiting).code, p.stateOf(), ok(p, 'needs-you').stdout]).toEqual([
    0,
    'backlog',
    expect.not.stringContaining('needs --horizon'),
  ]);
});
