import fc from 'fast-check';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { seal } from '../../../src/core/lifecycle/seal';
import { setFields } from '../../../src/ledger/text/frontmatter-edit';
import { applyEdits } from '../../../src/ledger/text/lines';
import { editToTick } from '../../../src/ledger/tickets/criteria';
import { Ticket, ticketFile } from '../../../src/ledger/tickets/ticket';
import { projectAt } from '../../support/scratch-project.mjs';
import { draftText, swap } from '../../support/ticket-text.mjs';

const endings = fc.constantFrom('\n', '\r\n');
const words = fc.string({ unit: fc.constantFrom(...'ab 한#:"\'\\$&-', '🎉', '\u2028', '\t', '[x]') });
const otherFields = fc
  .array(
    fc.oneof(
      words.map((text) => [`x-note: ${text}`]),
      words.map((text) => [`# ${text}`]),
      fc.constantFrom([''], ['empty:'], ['x-team: {name: pay, pager: no}'], ['nested:', '  status: 429', '  pr: 1']),
    ),
  )
  .map((fields) => fields.flat());
const bodies = fc.array(fc.oneof(words, fc.constantFrom('status: 429', '---', 'pr: null', '## Notes')));

test('setting a field changes its value and no other byte', () => {
  const oldValues = fc.constantFrom('draft', '"draft"', "'draft'", 'null');
  const comments = fc.constantFrom('', ' # agreed on Monday', '   #a "b"');
  const parts = [otherFields, otherFields, bodies, endings, oldValues, comments];
  const property = fc.property(...parts, (above, below, body, ending, old, comment) => {
    const file = (value) => ['---', ...above, `status: ${value}${comment}`, ...below, '---', ...body].join(ending);
    expect(setFields(file(old), { status: 'backlog' })).toBe(file('backlog'));
  });
  fc.assert(property, { numRuns: 500 });
});

test('setting a missing field adds one line', () => {
  const property = fc.property(otherFields, bodies, endings, (fields, body, ending) => {
    const file = (...added) => ['---', ...fields, ...added, '---', ...body].join(ending);
    expect(setFields(file(), { pr: 'x' })).toBe(file('pr: x'));
  });
  fc.assert(property, { numRuns: 500 });
});

test('a tick changes one character', () => {
  const box = fc.record({ indent: fc.constantFrom('', '  ', '\t'), mark: fc.constantFrom(' ', 'x', 'X'), text: words });
  const parts = [fc.array(box, { minLength: 1 }), fc.nat(), fc.boolean(), endings, fc.constantFrom([], [''])];
  const property = fc.property(...parts, (boxes, pick, checked, ending, last) => {
    const render = ({ indent, mark, text }) => `${indent}- [${mark}] a${text}`;
    const file = (some) => ['---', '---', '## Acceptance Criteria', ...some.map(render), ...last].join(ending);
    const index = pick % boxes.length;
    const { text, lines, criteria } = new Ticket(ticketFile('in-progress', '001-a.md'), file(boxes));
    const expected = file(boxes.with(index, { ...boxes[index], mark: checked ? 'x' : ' ' }));
    expect(applyEdits(text, [editToTick(lines, criteria[index], checked)])).toBe(expected);
  });
  fc.assert(property, { numRuns: 500 });
});

test.each(['\n', '\r\n'])(
  'from draft to done, a ticket with %j endings changes only what the moves own',
  async (eol) => {
    const fields = ['# Ask Ana first.', 'x-team: {name: pay, pager: no}', "x-quoted: 'as is'"];
    const text = `${draftText({ priority: 'high # agreed on Monday', fields })}\n## Notes\nstatus: 429`;
    const p = await projectAt('done', { text: text.replaceAll('\n', eol) });
    const [before, after] = [text.split('\n'), p.ticket().split(eol)];
    expect(after).toHaveLength(before.length);
    expect(after.filter((line, index) => line !== before[index])).toEqual([
      'status: done',
      expect.stringMatching(/^updated: \S+Z$/),
      expect.stringMatching(/^sealed: \S+Z$/),
      '    status: approved',
      '    sidecar: .ct2/reviews/001-cc-r0.md',
      '    status: approved',
      '    sidecar: .ct2/reviews/001-cx-r0.md',
      'verdict: approved',
      '- [x] An upload that fails once is sent again.',
      '- [x] The third failure is shown to the user.',
    ]);
  },
);

test('saving a sealed ticket with CRLF and a BOM is no drift, and endings are never mixed', async () => {
  const p = await projectAt('in-progress', { checks: [[1, 'test -e src/app.js']] });
  const crlf = p.ticket().replaceAll('\n', '\r\n');
  p.write(p.fileOf(), `\uFEFF${crlf}`);
  expect([p.ct2('verify').code, p.ct2('tick', '001', '1').code]).toEqual([0, 0]);
  expect(p.ticket()).toBe(swap(crlf, '[ ]', '[x]'));
});

test('a move keeps the mode of the file', async () => {
  const p = await projectAt('draft');
  fs.chmodSync(p.path(p.fileOf()), 0o664);
  await seal(p.ledger, '001');
  expect(fs.statSync(p.path(p.fileOf())).mode & 0o777).toBe(0o664);
});
