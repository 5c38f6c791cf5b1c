import { expect, test } from 'vitest';
import { seal, sealProblems } from '../../../src/core/lifecycle/seal';
import { applyEdits } from '../../../src/ledger/text/lines';
import { Catalog } from '../../../src/ledger/tickets/catalog';
import { Ticket, ticketFile } from '../../../src/ledger/tickets/ticket';
import { project, projectAt } from '../../support/scratch-project.mjs';
import { draftText, lineOf, swap } from '../../support/ticket-text.mjs';

const empty = await project();
const problemsIn = (text) =>
  sealProblems(new Catalog(empty.ledger), new Ticket(ticketFile('draft', '001-ticket.md'), text));

const CLEAN = draftText();
const inContext = (text) => swap(CLEAN, 'one time in ten.\n', `one time in ten.\n${text}\n`);
const withPath = (path) => swap(CLEAN, 'src/', path);

// prettier-ignore
const MENDABLE = [
  ['a box that is neither open nor ticked', `${CLEAN}- [~] Half of it is done\n`, '[~]'],
  ['a box with a star', `${CLEAN}* [ ] The fourth criterion\n`, '* [ ]'],
  ['a numbered box', `${CLEAN}1. [ ] The fifth criterion\n`, '1. [ ]'],
  ['an empty box', `${CLEAN}- [ ]\n`, '- [ ]'],
  ['a bare heading', inContext('##\t'), '##\t'],
  ['a heading in lower case', swap(CLEAN, 'Acceptance Criteria', 'acceptance criteria'), '## acceptance'],
  ['a heading in a fence', inContext('```\n## Acceptance Criteria \n- [ ] sample\n---\n```'), 'Criteria '],
  ['a heading in a comment', inContext('<!--\n## Old notes\n-->'), '## Old'],
  ['a binding without backticks', `${CLEAN}\n## Verification\n- AC1: npm test\n`, 'npm test'],
];

// prettier-ignore
test.each([
  ...MENDABLE,
  ['a fence that is never closed', `${CLEAN}\n## Notes\n~~~\ncode\n`, '~~~'],
  ['a box in a fence among the criteria', `${CLEAN}~~~\n- [ ] sample box\n~~~\n`, 'sample box'],
  ['a repeated section', `${CLEAN}\n## Constraints\n- Another constraint.\n`, '## Constraints'],
  ['a binding inside a comment', `${CLEAN}\n## Verification\n<!--\n- AC1: \`true\`\n-->\n`, '- AC1'],
  ['a placeholder in prose', inContext('The limit is TBD.'), 'TBD'],
  ['a wildcard for a path', withPath('**'), '**'],
  ['"unknown" for a path', withPath('unknown'), 'unknown'],
  ['an unknown dependency', draftText({ fields: ['depends-on:', '  - 404'] }), '404'],
])('sealing refuses %s by its line', (_, text, culprit) => {
  expect(problemsIn(text).map(({ line }) => line)).toContain(lineOf(text, culprit));
});

test.each(MENDABLE)('the quick fix for %s makes the draft sealable', (_, text) => {
  expect(problemsIn(applyEdits(text, problemsIn(text)[0].fix.edits))).toEqual([]);
});

test.each([
  ['a path with a placeholder word in it', withPath('src/todo.js')],
  ['a glob with a folder', withPath('src/**/*.js')],
  ['a placeholder word inside a longer one', inContext('Métodos, todoé and mastodon.')],
  ['a sample box and a rule in a fence', inContext('```\n- [ ] sample\n---\n```')],
  ['an indented criterion', `${CLEAN}  - [ ] A nested criterion.\n`],
])('sealing accepts %s', (_, text) => {
  expect(problemsIn(text)).toEqual([]);
});

test('odd values seal with a warning each', async () => {
  const text = swap(draftText({ priority: 'banana' }), /created: .*/, 'created: TIMESTAMP');
  const { advice } = await seal((await projectAt('draft', { text })).ledger, '001');
  expect(advice.filter(({ code }) => code === 'field_value')).toMatchObject(
    ['banana', 'TIMESTAMP'].map((part) => ({ line: lineOf(text, part), warning: true })),
  );
});

test('a draft with no sealed field gets one, and passes the audit', async () => {
  const p = await projectAt('backlog', { text: swap(CLEAN, 'sealed: null\n', '') });
  expect(p.ct2('ticket-audit').code).toBe(0);
});

test('a baseline that an interrupted seal left behind does not block the retry', async () => {
  const p = await projectAt('draft');
  expect(p.ct2('sealed-baseline', 'write', p.fileOf(), '.ct2/reviews/001-sealed.md').code).toBe(0);
  expect([p.ct2('seal', '001').code, p.ct2('verify').code]).toEqual([0, 0]);
});

test.each([
  ['itself', '001'],
  ['a ticket that depends on it', '002'],
])('a draft cannot depend on %s', async (_, other) => {
  const p = await projectAt('draft', { fields: ['depends-on:', `  - ${other}`] });
  await p.add('draft', { id: '002', fields: ['depends-on: [001]'] });
  await expect(seal(p.ledger, '001')).rejects.toMatchObject({
    problems: [{ message: expect.stringContaining(`001 → ${other}`) }],
  });
});
