/** What must hold of the parsers and the edits for any text at all. Each law throws if it is broken, so a fuzzer can call it too. */
import assert from 'node:assert/strict';
import { parseSpec } from '../../../src/features/canvas/lifecycle';
import { parseConfig } from '../../../src/ledger/config/config';
import { Refusal } from '../../../src/ledger/model/problem';
import { Baseline, hashesOf, renderBaseline } from '../../../src/ledger/records/baseline';
import { Sidecar } from '../../../src/ledger/records/sidecar';
import { asProse, Body } from '../../../src/ledger/text/body';
import { setFields } from '../../../src/ledger/text/frontmatter-edit';
import { formatJsonLine } from '../../../src/ledger/text/json';
import { applyEdits, splitLines } from '../../../src/ledger/text/lines';
import { quoteScalar, readScalar, writeScalar } from '../../../src/ledger/text/scalar';
import { editToTick } from '../../../src/ledger/tickets/criteria';
import { Ticket, ticketFile } from '../../../src/ledger/tickets/ticket';
import { oneLine } from '../../../src/system/terminal-text';

const ticketOf = (text) => new Ticket(ticketFile('backlog', '001-a.md'), text);
const fieldsBesides = ({ front }, key) =>
  front.fields.filter((field) => field.key !== key).map(({ key, raw, nested }) => [key, raw, nested]);
const bodyOf = ({ text, front }) =>
  text
    .split(/(?<=\r\n|\r(?!\n)|\n)/)
    .slice(front.closeLine)
    .join('');

export const LAWS = {
  'a ticket is read, or has a fault on one of its lines'(text) {
    const ticket = ticketOf(text);
    for (const { key } of ticket.front.fields) [ticket.front.text(key), ticket.front.list(key)];
    const places = [ticket.fault ?? [], ticket.criteria, ticket.dependencies, ticket.front.fields].flat();
    for (const { line } of places) assert.ok(line >= 1 && line <= ticket.lines.length);
  },

  'a field that is set reads back, and the rest stays'(text) {
    const before = ticketOf(text);
    if (before.fault) return;
    for (const key of ['status', 'pr']) {
      const after = ticketOf(setFields(text, { [key]: 'done' }));
      assert.equal(after.front.text(key), 'done');
      assert.deepEqual(fieldsBesides(after, key), fieldsBesides(before, key));
      assert.equal(bodyOf(after), bodyOf(before));
      assert.equal(setFields(after.text, { [key]: 'done' }), after.text);
    }
  },

  'a tick changes one mark'(text) {
    const before = ticketOf(text);
    for (const criterion of before.fault ? [] : before.criteria.slice(0, 4)) {
      const after = ticketOf(applyEdits(text, [editToTick(before.lines, criterion, !criterion.checked)]));
      const expected = before.criteria.map(({ number, checked }) => checked !== (number === criterion.number));
      assert.deepEqual(
        after.criteria.map(({ checked }) => checked),
        expected,
      );
      assert.equal(after.text.length, text.length);
      assert.equal(after.text.split('').filter((unit, index) => unit !== text[index]).length, 1);
    }
  },

  'a baseline that was just written matches its ticket'(text) {
    const ticket = ticketOf(text);
    if (ticket.fault) return;
    const baseline = new Baseline('001-sealed.md', renderBaseline(ticket, '2020-01-01T00:00:00Z'));
    assert.deepEqual([baseline.hashes, baseline.tampered], [hashesOf(ticket.lines), []]);
  },

  'a value reads back as it was written'(text) {
    const value = oneLine(text);
    for (const write of [writeScalar, quoteScalar]) assert.equal(readScalar(write(value)).value, value);
  },

  'prose can neither start a section nor hide the next'(text) {
    const { sections } = new Body(splitLines(`## One\n${asProse(text)}\n## Two\n-->`));
    assert.deepEqual(
      sections.map(({ title }) => title),
      ['One', 'Two'],
    );
  },

  'a JSON line is one line of ASCII that reads back'(text) {
    const line = formatJsonLine({ [text]: [text] });
    assert.match(line, /^[ -~]*$/);
    assert.deepEqual(JSON.parse(line), { [text]: [text] });
  },

  'a review is read, or has problems with lines'(text) {
    const problems = new Sidecar('001-cc-r0.md', 'cc', 0, text).problemsFor(ticketOf('---\nid: "001"\n---\n'));
    for (const { line } of problems) assert.ok(line >= 1 && line <= splitLines(text).length);
  },

  'any harness.yaml gives usable settings'(text) {
    const { maxReviewRounds, gitStrategy, problems } = parseConfig(text);
    assert.ok(Number.isInteger(maxReviewRounds));
    assert.ok(['none', 'direct-to-main', 'branch-per-ticket'].includes(gitStrategy));
    for (const { line } of problems) assert.ok(line >= 1);
  },

  'a canvas spec is read or refused'(text) {
    try {
      assert.equal(typeof parseSpec(text).ticket, 'string');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  },
};
