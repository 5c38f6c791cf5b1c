import { describe, expect, test } from 'vitest';
import { editToBind, projectCommands } from '../../../src/core/verify/bind';
import { BindingTracker } from '../../../src/features/authoring/binding-tracker';
import { findingsFor } from '../../../src/features/authoring/findings';
import { applyEdits } from '../../../src/ledger/text/lines';
import { Catalog } from '../../../src/ledger/tickets/catalog';
import { Ticket, ticketFile } from '../../../src/ledger/tickets/ticket';
import { project } from '../../support/scratch-project.mjs';
import { CRITERIA, draftText, lineOf, swap } from '../../support/ticket-text.mjs';

const [FIRST, SECOND] = CRITERIA.map((text) => `- [ ] ${text}\n`);
const NEW = '- [ ] Something else holds.\n';
const draft = (text) => new Ticket(ticketFile('draft', '001-ticket.md'), text);
const bound = () =>
  draftText({
    checks: [
      [1, 'first'],
      [2, 'second'],
    ],
  });

/** One edit for each character of `typed`, entered before `anchor`. */
const typing = (typed, anchor) =>
  [...typed].map((character, index) => [typed.slice(0, index) + anchor, typed.slice(0, index) + character + anchor]);

function afterEdits(edits) {
  let text = bound();
  const tracker = new BindingTracker(draft(text));
  for (const [from, to] of edits) {
    text = swap(text, from, to);
    text = applyEdits(text, tracker.update(draft(text)));
    expect(tracker.update(draft(text))).toEqual([]);
  }
  return [...text.matchAll(/^- (AC.): `(\w+)`/gm)].map(([, ac, command]) => `${ac} ${command}`).join(', ');
}

test.for([
  ['a criterion is pasted above', [[FIRST, NEW + FIRST]], 'AC2 first, AC3 second'],
  ['one is added below', [[SECOND, SECOND + NEW]], 'AC1 first, AC2 second'],
  ['one is typed at the start of a line', typing(NEW, SECOND), 'AC1 first, AC3 second'],
  ['one is typed at the start of a label', typing('Something else.\n- [ ] ', CRITERIA[1]), 'AC1 first, AC3 second'],
  ['two change places', [[FIRST + SECOND, SECOND + FIRST]], 'AC2 first, AC1 second'],
  ['one is deleted', [[FIRST, '']], 'AC? first, AC1 second'],
  [
    'one is cut and pasted',
    [
      [FIRST, ''],
      [SECOND, SECOND + FIRST],
    ],
    'AC2 first, AC1 second',
  ],
  [
    'one is reworded, then cut and pasted',
    [
      ['once', 'twice'],
      [FIRST.replace('once', 'twice'), ''],
      [SECOND, SECOND + FIRST.replace('once', 'twice')],
    ],
    'AC2 first, AC1 second',
  ],
  [
    'a label is emptied and retyped',
    [
      [CRITERIA[0], ''],
      ['- [ ] \n', '- [ ] New words.\n'],
    ],
    'AC1 first, AC2 second',
  ],
  [
    'the user renumbers by hand, then inserts',
    [
      ['AC1: `first`', 'AC2: `first`'],
      [FIRST, NEW + FIRST],
    ],
    'AC3 first, AC3 second',
  ],
])('bindings keep their criteria when %s', ([, edits, expected]) => {
  expect(afterEdits(edits)).toBe(expected);
});

test('a binding that lost its criterion stops the seal, on its own line', async () => {
  const text = swap(bound(), 'AC1:', 'AC?:');
  const findings = findingsFor(new Catalog((await project()).ledger), draft(text), []);
  expect(findings).toMatchObject([{ line: lineOf(text, 'AC?'), message: expect.stringContaining('has gone') }]);
});

describe('binding a command', () => {
  const bind = (text, ac) => applyEdits(text, [editToBind(draft(text), ac, 'new')]);

  test('adds the section after the criteria', () => {
    expect(bind(`${draftText()}\n## Notes\nMine.\n`, 2)).toContain(
      `${SECOND}\n## Verification\n- AC2: \`new\`\n\n## Notes`,
    );
  });

  test('keeps bindings in order', () => {
    expect(bind(draftText({ checks: [[2, 'old']] }), 1)).toContain('- AC1: `new`\n- AC2: `old`\n');
  });

  test("offers the project's own commands, tests first, and none whose name is shell text", async () => {
    const scratch = await project();
    scratch.write('package.json', JSON.stringify({ scripts: { build: 'tsc', 'x; rm': 'no', test: 'vitest' } }));
    scratch.write('pnpm-lock.yaml', '');
    scratch.write('Makefile', 'CC:=gcc\ncheck: all\n');
    expect(projectCommands(scratch.ledger).map(({ command }) => command)).toEqual([
      'pnpm test',
      'make check',
      'pnpm run build',
    ]);
  });
});
