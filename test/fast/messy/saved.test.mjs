/** Files as Windows saves them and as people type them: the result of the clean file, or a message with the cause. */
import { describe, expect, test } from 'vitest';
import { parseSpec } from '../../../src/features/canvas/lifecycle';
import { placeholdersIn } from '../../../src/flows/supervisor/placeholders';
import { parseConfig } from '../../../src/ledger/config/config';
import { Sidecar } from '../../../src/ledger/records/sidecar';
import { Ticket, ticketFile } from '../../../src/ledger/tickets/ticket';
import { canvasSpec } from '../../support/canvas-spec.mjs';
import { project } from '../../support/scratch-project.mjs';
import { draftText, lineOf, reviewText, swap } from '../../support/ticket-text.mjs';

const SETTINGS = `agents:
  forge: {use: claude, max_usd: 2.5}
gates:
  lint: npm run lint
auto:
  sources:
    - docs/café.md
autoplan:
  docs: [README.md, "docs/**"]
`;
const READ_SETTINGS = {
  problems: [],
  agents: { forge: { settings: { use: 'claude', max_usd: 2.5 } } },
  blocks: {
    gates: { value: { lint: 'npm run lint' } },
    auto: { value: { sources: ['docs/café.md'] } },
    autoplan: { value: { docs: ['README.md', 'docs/**'] } },
  },
};
const REVIEW = reviewText('cc', 'rejected', {
  findings: '### [BLOCKING] Café leaks\nfile: src/a.js\nline: 3\nMend it.',
});
const PLAN = '# Café\n\n- [ ] open\n\n| a | pending |\n\n```\nTODO\n```\n';

const TICKET = new Ticket(ticketFile('in-review', '001-ticket.md'), draftText());
const reviewOf = (text) => new Sidecar('review.md', 'cc', 0, text);
const p = await project();

describe.each([
  ['CRLF and a BOM', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['CR alone', (text) => text.replaceAll('\n', '\r')],
  ['blanks at the ends of lines', (text) => text.replaceAll('\n', ' \t\n')],
  ['no last line break', (text) => text.trimEnd()],
])('saved with %s', (_, save) => {
  function saved(text) {
    p.write('saved', save(text));
    return p.ledger.read('saved');
  }

  test('settings read the same', () => expect(parseConfig(saved(SETTINGS))).toMatchObject(READ_SETTINGS));

  test('a spec reads the same', () =>
    expect(parseSpec(saved(JSON.stringify(canvasSpec(), null, 2)))).toEqual(canvasSpec()));

  test('a review reads the same', () => {
    const review = reviewOf(saved(REVIEW));
    expect([review.problemsFor(TICKET), review.verdict, review.grades.length, review.findings]).toMatchObject([
      [],
      'rejected',
      2,
      [{ title: 'Café leaks', file: 'src/a.js', line: 3, detail: 'Mend it.' }],
    ]);
  });

  test('a plan reads the same', () => expect(placeholdersIn(saved(PLAN)).map(({ line }) => line)).toEqual([3, 5]));
});

test('settings pasted from a web page, with no-break spaces, read the same', () => {
  const pasted = SETTINGS.replace(/^ +-? ?|(?<=lint:) /gm, (blanks) => blanks.replaceAll(' ', '\u00a0'));
  expect(parseConfig(pasted)).toMatchObject(READ_SETTINGS);
});

test.each([
  ['a second block of gates', `${SETTINGS}gates:\n  test: npm test\n`, 10, 'also set on line 3'],
  ['a gate named twice', 'gates:\n  test: npm test\n  test: make\n', 3, 'also set on line 2'],
  ['a glob without quotes', 'autoplan:\n  docs: [*.md]\n', 2, 'Put a glob in quotes'],
  ['an alias', 'agents:\n  forge: &mine {use: codex}\n  helm: *mine\n', 3, '*mine is a YAML alias'],
  ['a block with a capital', 'Auto:\n  max_packets: 2\n', 1, 'is not a setting'],
])('settings with %s are reported by line', (_, text, line, cause) => {
  expect(parseConfig(text).problems).toContainEqual(
    expect.objectContaining({ line, message: expect.stringContaining(cause) }),
  );
});

test.each(['agents: codex\n', 'agents:\n  - forge: {use: codex}\n', 'team: "pay\nagents:\n  forge: {use: codex}\n'])(
  'with %j, no default agent stands in for the one that was meant',
  (text) => expect(parseConfig(text).agents.default).toEqual({ fault: expect.any(String), line: expect.any(Number) }),
);

test('gates that an unclosed quote swallows do not pass for none', () => {
  expect(parseConfig('team: "pay\ngates:\n  test: npm test\n').blocks.gates.fault).toContain('not valid YAML');
});

test('a failed grade counts under a heading that says more', () => {
  const text = swap(reviewText('cc', 'approved'), 'Check\n- AC1: pass', 'Check (round 0)\n- AC1: fail');
  expect(reviewOf(text).problemsFor(TICKET)).toMatchObject([{ message: expect.stringContaining('cannot grade AC1') }]);
});

test.each([
  ['- AC2: pass', '* AC2: fail'],
  ['- AC2: pass', '- **AC2**: fail'],
  ['None.', '### [Blocking] It leaks'],
  ['None.', '#### [BLOCKING] It leaks'],
  ['None.', '### BLOCKING: It leaks'],
])('in place of "%s", a review is told that "%s" is not counted', (clean, typed) => {
  const text = swap(reviewText('cc', 'approved'), clean, typed);
  expect(reviewOf(text).problemsFor(TICKET)).toContainEqual(
    expect.objectContaining({ line: lineOf(text, typed), message: expect.stringContaining('not counted') }),
  );
});

test('a spec inside a Markdown fence is told so', () => {
  expect(() => parseSpec(`\`\`\`json\n${JSON.stringify(canvasSpec())}\n\`\`\`\n`)).toThrow('Markdown fence');
});

test('an empty plan does not pass as resolved', () => {
  p.write('plan.md', '\n');
  expect(p.ct2('auto', 'check-plan', 'plan.md')).toMatchObject({ code: 1, stdout: 'plan.md:1: no text\n' });
});
