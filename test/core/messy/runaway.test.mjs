/** Inputs within the limits on which a careless parser takes minutes or years. The time limit only ends such a hang. */
import vm from 'node:vm';
import { expect, test } from 'vitest';
import { sealAdvice, sealProblems } from '../../../src/core/lifecycle/seal';
import { touchedBy } from '../../../src/core/tickets/touched-files';
import { parseSpec } from '../../../src/features/canvas/lifecycle';
import { Sidecar } from '../../../src/ledger/records/sidecar';
import { flatGlob } from '../../../src/ledger/text/glob';
import { Catalog } from '../../../src/ledger/tickets/catalog';
import { Ticket, ticketFile } from '../../../src/ledger/tickets/ticket';
import { project } from '../../support/scratch-project.mjs';
import { draftText, reviewText } from '../../support/ticket-text.mjs';

const guarded = (work) => vm.runInNewContext('work()', { work }, { timeout: 60_000 });
const filled = (unit) => unit.repeat(1_000_000 / unit.length);

const empty = await project();
const draftOf = (text) => new Ticket(ticketFile('draft', '001-ticket.md'), text);
const sealMessages = (text) =>
  guarded(() => sealProblems(new Catalog(empty.ledger), draftOf(text))).map(({ message }) => message);

test.each([
  ['blanks before a word', `${filled(' ')}x`],
  ['blanks after a number', `- AC1${filled(' ')}\`\`x\``],
  ['blanks after a command', `- AC1: a${filled(' ')}\`\``],
  ['blanks in a heading', `#${filled(' ')}x\u2028y`],
])('a binding of %s is refused', (_, line) => {
  expect(sealMessages(`${draftText()}\n## Verification\n${line}\n`)).toEqual([expect.stringContaining('is a binding')]);
});

test('a draft with a hundred thousand headings can be sealed', () => {
  expect(sealMessages(draftText() + filled('## a\n# b\n'))).toEqual([]);
});

test('a finding after a million blank lines is read', () => {
  const text = reviewText('cc', 'rejected', { findings: `### [BLOCKING] Leak\n${filled('\n')}line: 7` });
  expect(guarded(() => new Sidecar('r.md', 'cc', 0, text)).findings).toMatchObject([{ title: 'Leak', line: 7 }]);
});

test('a spec that ends inside a string of quotes is refused', () => {
  expect(() => guarded(() => parseSpec(`{"a": "${filled('\\"')}`))).toThrow('cut off');
});

test('a spec with thousands of faults lists the first', () => {
  const spec = JSON.stringify({ ticket: '001-a', canvas: { scope: Array(5000).fill(1) } });
  expect(() => parseSpec(spec)).toThrow(/scope\[49\]: must be an object\nand 4950 more$/);
});

test.each(['*a'.repeat(40), '**/a/'.repeat(40), '{a,a}'.repeat(100), '*+(a|aa)', '(a+)+*', 'a*'.repeat(30_000)])(
  'runaway glob %# matches nothing',
  (glob) => {
    const files = ['a'.repeat(200), `${'a/'.repeat(100)}a`];
    const matchers = [touchedBy([`${glob}b`]), flatGlob(`${glob}b`)];
    expect(guarded(() => matchers.flatMap((matches) => files.filter(matches)))).toEqual([]);
  },
);

test('thousands of runaway lints leave the advice of the first', async () => {
  const p = await project();
  const patterns = ['Uploads', ...Array.from({ length: 5000 }, (_, index) => `(.+)+@${index}`)];
  const lints = patterns.map((pattern) => ({ id: 'a', pattern, mode: 'must-not-match', advice: pattern }));
  p.write('.ct2/config/planning-lints.json', JSON.stringify({ lints }));
  const advice = guarded(() => sealAdvice(p.ledger, draftOf(draftText())));
  expect(advice.map(({ message }) => message)).toEqual(['Uploads']);
});
