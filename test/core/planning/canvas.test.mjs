import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { previewGates } from '../../../src/features/canvas/drafts';
import { planFromAnswer, planOf } from '../../../src/features/canvas/plan';
import { tokenOf } from '../../../src/features/canvas/token';
import { proposalOf } from '../../../src/features/canvas/view';
import { openDecision } from '../../../src/ledger/records/decision';
import { Catalog } from '../../../src/ledger/tickets/catalog';
import { canvasSpec } from '../../support/canvas-spec.mjs';
import { LONG_AGO, project, projectAt } from '../../support/scratch-project.mjs';

const PAGE = '001-export-orders-r0.canvas.html';
const canvas = (scratch, ...args) => scratch.ct2('helm-canvas', ...args);
const pages = (scratch, folder) => scratch.list(`.ct2/plans/canvas/${folder}`);

function generate(scratch, spec = canvasSpec()) {
  scratch.write('../spec.json', typeof spec === 'string' || Buffer.isBuffer(spec) ? spec : JSON.stringify(spec));
  return canvas(scratch, 'generate', '--spec', '../spec.json', '--json');
}

function tokenFor(scratch, id, changes = {}) {
  const proposal = proposalOf(openDecision(scratch.ledger, id));
  return tokenOf(proposal, { ...planOf(proposal.canvas), interpretation: 'confirmed', ...changes });
}

async function opened(spec) {
  const scratch = await project();
  const id = generate(scratch, spec).json.decision;
  return { scratch, id, token: tokenFor(scratch, id) };
}

async function answered(spec) {
  const { scratch, id, token } = await opened(spec);
  expect(canvas(scratch, 'recover', token).code).toBe(0);
  return { scratch, id };
}

describe('a spec', () => {
  test.for([
    [
      { ticket: '../../x', canvas: { round: -1, constraints: ['text'], acceptance_criteria: [{}, 'text'] } },
      /^ticket: [^]*^canvas\.round: [^]*^canvas\.acceptance_criteria\[1\]: [^]*^canvas\.constraints\[0\]: /m,
    ],
    [
      { ticket: 'a', canvas: { tickets: [{ items: 'one' }], scope: [{ state: null }] } },
      /^canvas\.scope\[0\]\.state: [^]*^canvas\.tickets\[0\]\.items: must be a list/m,
    ],
    [{ canvas: [] }, /^ticket: .*\ncanvas: must be an object/m],
    ['{"ticket": “a”}', /curly quotes.*line 1, column 12/],
    ['{\n"ticket": "a",\n}', /comma before.*line 3, column 1/],
    ['{"a": 1 // why\n}', /a comment/],
    ['  ', /is empty/],
    ['[]', /must be a JSON object/],
    [`{"canvas": ${'['.repeat(5000)}${']'.repeat(5000)}}`, /nested deeper/],
    [JSON.stringify({ ticket: 'x'.repeat(2 ** 20) }), /over 1 MiB/],
  ])('with fault %# is refused by name, and nothing is written', async ([spec, message]) => {
    const scratch = await project();
    const before = scratch.contents();
    const { code, stderr } = generate(scratch, spec);
    expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(scratch.contents()).toEqual(before);
  });

  test('saved by Notepad is read, and keeps keys that we do not know', async () => {
    const { scratch, id } = await opened(
      Buffer.from(`\uFEFF${JSON.stringify(canvasSpec({ mood: 'café' }))}`, 'utf16le'),
    );
    expect(openDecision(scratch.ledger, id).fields.canvas.mood).toBe('café');
  });
});

describe('a token', () => {
  test.for([
    [{ decision: '../../config/planning-lints' }, 'no decision'],
    [{ ticket: '002-other' }, 'not for 001-export-orders'],
    [{ round: 1 }, 'not for 001-export-orders'],
    [{ answer: 5 }, 'not an object'],
    [{ nonce: null }, 'nonce is wrong'],
  ])('with %j is refused', async ([change, message]) => {
    const { scratch, token } = await opened();
    const { code, stderr } = canvas(scratch, 'recover', JSON.stringify({ ...JSON.parse(token.slice(13)), ...change }));
    expect([code, stderr, pages(scratch, 'open')]).toEqual([1, expect.stringContaining(message), [PAGE]]);
  });

  test('dies when its canvas is generated again', async () => {
    const { scratch, token } = await opened();
    const second = generate(scratch).json.decision;
    expect(canvas(scratch, 'recover', token).stderr).toContain('already expired');
    expect([scratch.list('.ct2/decisions/pending'), pages(scratch, 'expired')]).toEqual([[`${second}.json`], [PAGE]]);
  });

  test('of six at once, one is recorded and the others are told', async () => {
    const { scratch, id } = await opened();
    const notes = ['a', 'b', 'c', 'd', 'e', 'f'];
    const results = await Promise.all(
      notes.map((note) => scratch.start('helm-canvas', 'recover', tokenFor(scratch, id, { note }))),
    );
    expect(notes.filter((_, index) => results[index].code === 0)).toEqual([
      openDecision(scratch.ledger, id).fields.answer.note,
    ]);
    expect(results.filter(({ stderr }) => stderr.includes('already answered'))).toHaveLength(5);
  });

  test('killed at any file operation leaves page and record in one stage', async () => {
    const { scratch: original, id, token } = await opened();
    const NODE_OPTIONS = `--require ${path.join(import.meta.dirname, '../../support/fault-preload.cjs')}`;
    const stages = new Set();
    for (let step = 1, killed = true; killed; step++) {
      const scratch = original.copy();
      killed = canvas(scratch.withEnv({ NODE_OPTIONS, FAULT: `kill:${step}` }), 'recover', token).code === 'SIGKILL';
      expect(scratch.ct2('verify', '--repair').code).toBe(0);
      const { status } = openDecision(scratch.ledger, id);
      stages.add(status);
      expect([
        pages(scratch, status === 'pending' ? 'open' : 'answered'),
        scratch.list('.ct2/decisions/audit').length,
      ]).toEqual([[PAGE], status === 'pending' ? 0 : 1]);
    }
    expect([...stages]).toEqual(['pending', 'answered']);
  });
});

test('a pair that other tools left split is found, and mended by the next command', async () => {
  const { scratch } = await answered();
  scratch.rename(`.ct2/plans/canvas/answered/${PAGE}`, `.ct2/plans/canvas/open/${PAGE}`);
  expect(scratch.ct2('verify').stdout).toContain('[canvases]');
  generate(scratch, { ...canvasSpec(), ticket: '002-other' });
  expect(pages(scratch, 'answered')).toEqual([PAGE]);
});

test('expire takes an id, and leaves a plain question about that ticket alone', async () => {
  const { scratch, id } = await opened();
  const question = scratch
    .ct2('decision', 'ask', '--role', 'x', '--question', 'Why?', '--ticket', '001-export-orders')
    .stdout.trim();
  expect(scratch.ct2('decision', 'answer', id, '--choice', 'x').stderr).toContain('helm-canvas recover');
  expect(canvas(scratch, 'expire', '1').code).toBe(0);
  expect([id, question].map((each) => openDecision(scratch.ledger, each).status)).toEqual(['expired', 'pending']);
});

test('a canvas whose page was deleted can still expire, and its token dies with it', async () => {
  const { scratch, token } = await opened();
  scratch.remove(`.ct2/plans/canvas/open/${PAGE}`);
  const next = generate(scratch).json.decision;
  expect(canvas(scratch, 'recover', token).stderr).toContain('already expired');

  scratch.remove(`.ct2/plans/canvas/open/${PAGE}`);
  expect(scratch.ct2('decision', 'expire', next, '--json').json.status).toBe('expired');
});

describe('from an answer to tickets', () => {
  test('the gate of each proposal is the real one', async () => {
    const { canvas: proposed } = canvasSpec();
    const plan = planOf(proposed);
    plan.tickets[1].files = [];
    plan.tickets[1].dependsOn.push('077');
    const gates = previewGates(new Catalog((await project()).ledger), proposed, plan);
    expect(gates).toEqual({ t1: [], t2: [expect.stringContaining('Name the files'), expect.stringContaining('077')] });
  });

  test('drafts carry their own criteria, checks and dependencies, and are written once', async () => {
    const { scratch, id } = await answered();
    expect(scratch.ct2('new', 'Meanwhile', '--json').json.id).toBe('002');
    expect(canvas(scratch, 'drafts', id, '--json').json.drafts).toEqual([
      '001-export-orders.md',
      '003-download-button.md',
    ]);
    expect(scratch.ticket('001')).toMatch(
      /- privacy: No card numbers.\n- Out of scope: PDF invoices\n[^]*- \[ \] The first row names the columns.\n\n## Verification\n- AC1: `npm test -- export`/,
    );
    expect(scratch.ticket('003')).toMatch(
      /estimated-scope: medium\n[^]*depends-on:\n {2}- 001\n[^]*Criteria\n- \[ \] The button starts a download.\n$/,
    );
    expect(canvas(scratch, 'drafts', id).stderr).toContain('exist already');
  });

  test('no text of a spec becomes a section of a ticket', async () => {
    const summary = 'Long enough to be context.\n## Verification\n- AC1: `touch ran`';
    const { scratch, id } = await answered(
      canvasSpec({ interpretation: { summary }, acceptance_criteria: [{ text: 'Fine so far.\n- [ ] Smuggled' }] }),
    );
    canvas(scratch, 'drafts', id);
    expect(scratch.ct2('show', '001', '--json').json.proof).toMatchObject([{ commands: [] }]);
  });

  test('sealing waits for open items and for every gate, and then files the canvas', async () => {
    const { scratch, id } = await answered();
    canvas(scratch, 'drafts', id);
    expect(canvas(scratch, 'finish', id).stderr).toContain('"XLSX" is on hold');
    canvas(scratch, 'settle', id, '1', '--note', 'Not this year.');
    scratch.editTicket('Link to the export.', 'TBD', '002');
    expect([canvas(scratch, 'finish', id).code, scratch.stateOf('001')]).toEqual([1, 'draft']);

    scratch.editTicket('TBD', 'Link to the export.', '002');
    expect(canvas(scratch, 'finish', id).code).toBe(0);
    expect([scratch.stateOf('001'), scratch.stateOf('002'), pages(scratch, 'sealed/001-export-orders')]).toEqual([
      'backlog',
      'backlog',
      [PAGE],
    ]);
    expect(scratch.ticket('002')).toContain('## Settled on the Canvas\n- "XLSX" is on hold: Not this year.');
  });

  test('revising expires the old round, and the next one rewrites the draft with its old text archived', async () => {
    const { scratch, id } = await answered(canvasSpec({ scope: [] }));
    for (const step of ['drafts', 'finish']) canvas(scratch, step, id);
    scratch.ct2('revise', '--from=backlog', '001');
    expect([openDecision(scratch.ledger, id).status, pages(scratch, 'expired')]).toEqual(['expired', [PAGE]]);

    scratch.editTicket('total-attempts: 0', 'total-attempts: 4 # kept');
    const before = scratch.ticket('001');
    const { decision: next, canvas: page } = canvas(scratch, 'start', '--ticket', '001', '--json').json;
    canvas(scratch, 'recover', tokenFor(scratch, next, { priority: 'critical' }));
    canvas(scratch, 'drafts', next);
    expect(page).toContain('001-export-orders-r1');
    expect(scratch.ticket('001')).toMatch(
      /priority: critical\n[^]*total-attempts: 4 # kept\n[^]*- AC1: `npm test -- export`/,
    );
    expect(Object.values(scratch.contents('.ct2/reviews/.archive'))).toContain(before);
  });

  test('revising a later ticket expires its own page alone', async () => {
    const { scratch, id } = await answered(canvasSpec({ scope: [] }));
    for (const step of ['drafts', 'finish']) canvas(scratch, step, id);
    scratch.ct2('revise', '--from=backlog', '002');
    expect(pages(scratch, 'expired')).toEqual(['002-download-button-r0.canvas.html']);
    expect(pages(scratch, 'sealed/001-export-orders')).toEqual([PAGE]);
  });

  test('planning a draft again changes only what was changed on the canvas', async () => {
    const scratch = await projectAt('draft');
    scratch.editTicket('## Context\n', '## Design\nKept.\n\n## Context\n```\n## code\n```\n');
    const id = canvas(scratch, 'start', '--ticket', '001', '--json').json.decision;
    scratch.editTicket('## Requirements\n', '## Requirements\nTyped since.\n  - Nested\n');
    const before = scratch.ticket();
    canvas(scratch, 'recover', tokenFor(scratch, id, { constraints: [{ key: 'c', label: '', text: 'New.' }] }));

    expect(canvas(scratch, 'drafts', id).stdout).toContain('Its old text is in');
    const rest = (text) => text.replace(/^(updated|canvas): .*\n/gm, '').replace(/## Constraints\n[^#]*/, '');
    expect(rest(scratch.ticket())).toBe(rest(before));
    expect(scratch.ticket()).toContain('## Constraints\n- New.\n\n## ');
  });

  test('a second canvas for one ticket takes over the drafts of the first', async () => {
    const { scratch, id } = await answered();
    const { drafts } = canvas(scratch, 'drafts', id, '--json').json;
    const next = generate(scratch).json.decision;
    canvas(scratch, 'recover', tokenFor(scratch, next));
    expect([canvas(scratch, 'drafts', next).code, scratch.list('.ct2/draft')]).toEqual([0, drafts]);
  });

  test('a check that cannot be bound holds the seal until it is settled', async () => {
    const criteria = [{ text: 'The first row names the columns.', check: 'test -n `date`' }];
    const { scratch, id } = await answered(canvasSpec({ scope: [], acceptance_criteria: criteria }));
    canvas(scratch, 'drafts', id);
    expect(canvas(scratch, 'finish', id).stderr).toMatch(/Resolve or waive item 1: .* test -n `date`/);
  });

  test('a ticket is the outcome of a canvas only if it was written or sealed since the answer', async () => {
    const spec = { ...canvasSpec({ scope: [] }), ticket: '001-ticket' };
    const { scratch, id } = await answered(spec);
    await scratch.add('draft');
    scratch.editTicket(/^created: .*/m, 'created: 2999-01-01T00:00:00Z');
    expect([canvas(scratch, 'finish', id).code, scratch.stateOf()]).toEqual([0, 'backlog']);

    scratch.editTicket(/^sealed: .*/m, `sealed: ${LONG_AGO}`);
    const late = generate(scratch, { ...spec, canvas: { ...spec.canvas, round: 1 } }).json.decision;
    canvas(scratch, 'recover', tokenFor(scratch, late));
    expect(canvas(scratch, 'finish', late).code).toBe(1);
    expect(canvas(scratch, 'drafts', late).stderr).toContain('Revise it first');
  });

  test("an answer in the reference's shape keeps the proposal's files and checks", () => {
    const { canvas: proposed } = canvasSpec();
    const plan = planFromAnswer(proposed, {
      tickets: [{ title: 'Export route, renamed' }, { title: 'Download button' }],
      acceptance_criteria: proposed.acceptance_criteria.map(({ text }) => ({ text, verifiable: true })),
    });
    expect(plan.tickets.map(({ files }) => files)).toEqual([['src/export.js'], ['src/page.js']]);
    expect(plan.criteria).toMatchObject([{ check: 'npm test -- export' }, { ticket: 't2' }]);
  });
});
