import fc from 'fast-check';
import { test } from 'vitest';
import harness from '../../../src/ledger/setup/templates/harness.yaml';
import { canvasSpec } from '../../support/canvas-spec.mjs';
import { cases } from '../../support/effort.mjs';
import { draftText, reviewText } from '../../support/ticket-text.mjs';
import { LAWS } from './laws.mjs';

// prettier-ignore
const fragments = fc.constantFrom(
  '\n', '\r\n', '\r', ' ', '\t', '\u00a0', '\u2028', '\f', '---', '## ', '#', ' # ', '- ', '- [ ] ', '[x]', '```', '~~~',
  '<!--', '-->', '"', "'", '\\', ':', 'status:', 'pr: ', '|', '>', '[', ']', '{', '}', ',', '&a ', '*a', '한', '🎉', 'a', '$1',
);
const noise = fc.string({ unit: fragments });

/** Good files with a few parts overwritten, which get much further into a parser than noise does. */
const damaged = fc
  .tuple(
    fc.constantFrom(
      draftText({ checks: [[1, 'true']] }),
      reviewText('cc', 'rejected'),
      harness,
      JSON.stringify(canvasSpec()),
    ),
    fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(12), noise), { maxLength: 4 }),
  )
  .map(([good, changes]) =>
    changes.reduce((text, [pick, length, added]) => {
      const at = pick % (text.length + 1);
      return text.slice(0, at) + added + text.slice(at + length);
    }, good),
  );

const texts = fc.oneof(noise, fc.string({ unit: 'binary' }), { arbitrary: damaged, weight: 4 });

test.each(Object.keys(LAWS))('%s', (name) => fc.assert(fc.property(texts, LAWS[name]), cases(400)));

test.each([
  ['a tick changes one mark', '---\n---\n## Acceptance Criteria\n- [ ] One line ends otherwise.\r\n'],
  ['prose can neither start a section nor hide the next', '-\n\u00a0~~~'],
])('%s, where that once failed: %j', (name, text) => LAWS[name](text));
