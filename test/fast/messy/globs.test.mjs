import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { fixedPartOf, touchedBy } from '../../../src/core/tickets/touched-files';
import { flatGlob, pathGlob } from '../../../src/ledger/text/glob';

test.each([
  ['src\\db\\', 'src/db/pool.ts', true],
  ['.\\src\\db\\*.ts', 'src/db/pool.ts', true],
  ['src/db', 'src/dbx/pool.ts', false],
  ['src/*', 'src/db/pool.ts', false],
  ['src/**', 'src/db/.env', true],
  ['{src/**,docs/*.md}', 'src/db/pool.ts', true],
  ['src/**.ts', 'src/db/pool.ts', false],
  ['app/(shop)/**', 'app/(shop)/page.tsx', true],
  ['app/(shop)/**', 'app/shop/page.tsx', false],
  ['app/[id]/*.tsx', 'app/[id]/page.tsx', true],
  ['c++/*.h', 'c++/a.h', true],
  ['{{name}}/*.py', '{{name}}/a.py', true],
  ['!src/*', 'docs/secret.md', false],
  ['cafe\u0301/?.md', 'café/🎉.md', true],
])('the touched file %s covers %s: %s', (entry, file, covered) => {
  expect(touchedBy([entry])(file)).toBe(covered);
});

test('a glob matches what picomatch does', () => {
  const joined = (part, separator) => fc.array(part, { minLength: 1, maxLength: 3 }).map((all) => all.join(separator));
  const name = joined(fc.constantFrom('a', 'b', 'c'), '');
  const pattern = joined(fc.constantFrom('a', 'b', '*b', '?', '[a-b]', '[^a]', '{a,bc}', '{a,{b,c}a}'), '');
  // picomatch lets a last `/**` match nothing after some patterns and not after others, so it is left to the table.
  const folders = fc.array(fc.oneof(pattern, fc.constantFrom('*', '**')), { maxLength: 2 });
  const property = fc.property(folders, pattern, joined(name, '/'), (parents, last, path) => {
    const glob = [...parents, last].join('/');
    expect(pathGlob(glob)(path), `${glob} on ${path}`).toBe(picomatch.isMatch(path, glob, { dot: true }));
  });
  fc.assert(property, { numRuns: 3000, seed: 1 });
});

test.each([
  ['src/*.js', 'src/db/a.js', true],
  ['a?b', 'a/b', true],
  ['*.{js,ts}', 'a.js', false],
  ['[!a].js', 'b.js', true],
  ['[^a].js', 'b.js', false],
])("the lesson's path %s matches %s: %s", (glob, path, matches) => {
  expect(flatGlob(glob)(path)).toBe(matches);
});

test.each([
  ['src/db/*.ts', 'src/db'],
  ['src/d{a,b}/x', 'src'],
  ['*.md', ''],
  ['src\\db\\', 'src/db'],
])('the fixed part of %s is "%s"', (entry, part) => {
  expect(fixedPartOf(entry)).toBe(part);
});
