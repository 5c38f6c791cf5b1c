import { expect, test } from 'vitest';
import { findingsFor } from '../../../src/features/authoring/findings';
import { parseConfig } from '../../../src/ledger/config/config';
import { configSchema } from '../../../src/ledger/config/schema';
import { applyEdits } from '../../../src/ledger/text/lines';
import { Catalog } from '../../../src/ledger/tickets/catalog';
import { Ticket, ticketFile } from '../../../src/ledger/tickets/ticket';
import { project, projectAt } from '../../support/scratch-project.mjs';
import { draftText, lineOf, swap } from '../../support/ticket-text.mjs';

const findings = (scratch, text, { state = 'draft', scopes = [] } = {}) =>
  findingsFor(new Catalog(scratch.ledger), new Ticket(ticketFile(state, '001-ticket.md'), text), scopes);

test.for([
  ['- [ ] The third', '* [ ] The third'],
  ['- [ ] The third', '- [x] The third'],
  ['## Constraints', '## constraints'],
  ['## Constraints', '# Constraints'],
  ['- Give up', '1. Give up'],
  ['status: draft', 'status: backlog'],
  ['id: "001"', 'id: "010"'],
  ['priority: medium', 'priority: banana'],
  ['- AC1: `true`', 'ac1: true'],
])('the quick fix turns %s, mistyped as %s, back', async ([right, wrong]) => {
  const clean = draftText({ checks: [[1, 'true']] });
  const text = swap(clean, right, wrong);
  const { fix } = findings(await project(), text).findLast((problem) => problem.fix);
  expect(applyEdits(text, fix.edits)).toBe(clean);
});

test('drift is reported on the changed line, and restoring keeps ticks and notes', async () => {
  const scratch = await projectAt('ready');
  const sealed = `${scratch.ticket()}\n## Forge Notes\nMine.\n`;
  const text = swap(sealed, '- [x] The third failure is shown to the user.', '- [x] Anything goes.');
  const [drift, ...others] = findings(scratch, text, { state: 'in-progress' });
  expect([drift.line, others]).toEqual([lineOf(text, 'Anything'), []]);
  expect(applyEdits(text, drift.fix.edits)).toBe(swap(sealed, '- [x] The third', '- [ ] The third'));
});

test.for([
  [['src/app.js'], [], 1],
  [['.\\src\\'], [], 1],
  [['src/*.js'], [], 1],
  [['srcs/', 'test/'], [], 0],
  [['src/app.js'], ['depends-on:', '  - 002'], 0],
])(
  'src/ against an open ticket that touches %j, with fields %j, gives %i warning',
  async ([touchedFiles, fields, count]) => {
    const scopes = [{ id: '002', state: 'backlog', touchedFiles }];
    const overlaps = findings(await project(), draftText({ fields }), { scopes }).filter(
      ({ code }) => code === 'overlap',
    );
    expect(overlaps).toMatchObject(
      Array(count).fill({ warning: true, message: expect.stringContaining('002 (backlog)') }),
    );
  },
);

test('a syntax error in the settings does not lift the proof', () => {
  const { proof, problems } = parseConfig('<<<<<<< HEAD\n# a comment\nproof: required\n=======\n>>>>>>> theirs\n');
  expect([proof, problems.length]).toEqual(['required', 1]);
});

test('the schema describes nested settings as the parser reads them', () => {
  const { properties } = configSchema();
  expect(properties.circuit_breaker.properties.max_review_rounds).toMatchObject({
    type: 'integer',
    minimum: 1,
    default: 3,
  });
  expect(properties.git_strategy.enum).toEqual(['branch-per-ticket', 'direct-to-main', 'none']);
});
