import { expect, test } from 'vitest';
import { seal } from '../../../src/core/lifecycle/seal';
import { summarise } from '../../../src/core/tickets/summary';
import { Catalog } from '../../../src/ledger/tickets/catalog';
import { Ticket, ticketFile } from '../../../src/ledger/tickets/ticket';
import { projectAt } from '../../support/scratch-project.mjs';
import { draftText, swap } from '../../support/ticket-text.mjs';

const CLEAN = draftText({ priority: 'high' });
const parse = (text) => new Ticket(ticketFile('draft', '001-ticket.md'), text);
const utf16 = Buffer.from(`\uFEFF${CLEAN}`, 'utf16le');

test.each([
  ['Fix: pool leak', 'Fix: pool leak'],
  ['"Fix bug #12 now"', 'Fix bug #12 now'],
  ['"Fix it" # soon', 'Fix it'],
  ['"C:\\new"', 'C:\\new'],
  ["'It''s here'", "It's here"],
  ['>\n  Folded over\n  two lines', 'Folded over two lines'],
  ['007', '007'],
])('title: %j reads as %j', (written, title) => {
  expect(parse(swap(CLEAN, '"Retry uploads"', written)).title).toBe(title);
});

test.each(['', 'null', 'false', 'No', '~', '# a comment'])('plan-exempt: %s is no exemption', (value) => {
  expect(parse(swap(CLEAN, 'plan-exempt: null\n', `plan-exempt: ${value} \n`)).planExemption).toBeUndefined();
});

test('a card counts every box that a person would, and none in a fence or a comment', () => {
  const boxes = '- [x] a\n  - [ ] b\n- [~] c\n* [ ] d\n1. [ ] e\n```\n- [x] f\n```\n<!--\n- [x] g\n-->\n';
  expect(parse(swap(CLEAN, /(- \[ \] .*\n)+/, boxes)).progress).toEqual({ checked: 1, total: 5 });
});

test.each([
  ['a BOM', `\uFEFF${CLEAN}`],
  ['UTF-16 from Notepad', utf16],
  ['big-endian UTF-16', Buffer.from(utf16).swap16()],
  ['a blank line before the frontmatter', `\n${CLEAN}`],
  ['priority: High', swap(CLEAN, 'high', 'High')],
  ['a priority in single quotes', swap(CLEAN, 'high', "'high'")],
  ['an id in single quotes', swap(CLEAN, '"001"', "'001'")],
  ['a space before a colon', swap(CLEAN, 'title:', 'title :')],
  ['a flow list', swap(CLEAN, '\n  - src/', ' [src/]')],
  ['an unindented list', swap(CLEAN, '  - src/', '- src/')],
  ['a quoted path', swap(CLEAN, 'src/', '"src/"')],
  ['a comment after touched-files', swap(CLEAN, 'touched-files:', 'touched-files: # so far')],
  ['an empty sealed field', swap(CLEAN, 'sealed: null', 'sealed:')],
])('a draft with %s reads as a clean one, and seals to what the reference reads', async (_, text) => {
  const p = await projectAt('draft', { text });
  const catalog = new Catalog(p.ledger);
  expect(summarise(catalog, catalog.read('001'))).toEqual(summarise(catalog, parse(CLEAN)));

  await seal(p.ledger, '001');
  const unsealed = p
    .ticket()
    .replace('status: backlog', 'status: draft')
    .replace(/^updated: .*\nsealed: \S+Z$/m, 'updated: 2020-04-07T08:15:00Z\nsealed: null');
  expect(unsealed).toBe(CLEAN);
});
