// Each short cut that saves a command time is held to the long way round.
import fc from 'fast-check';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseConfig } from '../../../src/ledger/config/config';
import { plainEntries } from '../../../src/ledger/config/plain-entries';
import { Ledger } from '../../../src/ledger/reader/ledger';
import harness from '../../../src/ledger/setup/templates/harness.yaml';
import { sha256 } from '../../../src/ledger/text/stamps';
import { looseHeadOf } from '../../../src/system/git-folder';
import { cases } from '../../support/effort.mjs';
import { CONFIG, project } from '../../support/scratch-project.mjs';

const oneOf = fc.constantFrom;
// prettier-ignore
const configLine = fc
  .tuple(
    oneOf('', '', '', '  ', '  ', '  ', ' ', '    '),
    oneOf('proof', 'gates', 'agents', 'auto', 'forge', 'capture', 'circuit_breaker', 'max_review_rounds', 'trace_hygiene', 'preset', 'git-strategy', 'null', '#'),
    oneOf(':', ':', ':', ': required', ': 5', ': 1e3', ': null', ': a/b.c-', ': "npm test"', ': " # 5 "', ': ""', ': "a\\tb"', ':5'),
    oneOf('', '', '', '', ' # why: not', '#5', ' '),
  )
  .map((parts) => parts.join(''));

test('a plain harness.yaml reads as the YAML parser reads it', () => {
  let plain = 0;
  const agrees = (text) => {
    if (!plainEntries(text)) return;
    plain++;
    const forParser = `${text}\nlist: []\n`;
    expect(plainEntries(forParser)).toBeUndefined();
    expect(parseConfig(text)).toEqual(parseConfig(forParser));
  };
  const texts = fc.array(configLine, { maxLength: 5 }).map((lines) => lines.join('\n'));
  fc.assert(fc.property(texts, agrees), { ...cases(10_000), examples: [[harness]] });
  expect(plain).toBeGreaterThan(1000);
});

test('the harness.yaml of a new ledger is plain', async () => {
  expect(plainEntries((await project()).read(CONFIG)).get('proof').value).toBe('required');
});

test('a text of any length has the hash that Node gives it', () => {
  const agrees = (unit, times) => {
    const text = `${unit}\ud800`.repeat(times);
    expect(sha256(text)).toBe(createHash('sha256').update(text).digest('hex'));
  };
  fc.assert(fc.property(fc.string({ unit: 'binary' }), fc.nat(3000), agrees), cases(200));
});

test('a path is made absolute as Node resolves it', () => {
  const parts = fc.array(oneOf('.ct2', '.meta', 'a.md', '.', '..', '', '...', 'é', 'a\n'), { maxLength: 4 });
  const agrees = (folder, first, rest) => {
    const file = [first, ...rest].join('/');
    expect(new Ledger(folder).absolute(file)).toBe(path.resolve(folder, file));
  };
  fc.assert(fc.property(oneOf('/', '/a/', 'a/../b'), oneOf('.ct2', '.ct2x', '/'), parts, agrees), cases(1000));
});

test('the commit that is checked out is the one that git names, or is left to git', async () => {
  const p = await project({ git: 'branch-per-ticket', commit: false });
  expect(looseHeadOf(p.dir)).toBeUndefined();
  const first = p.commit();
  p.git('worktree', 'add', '-b', 'feat/other', '../other');
  const second = p.commit();
  expect([p.dir, p.path('src'), p.path('../other')].map(looseHeadOf)).toEqual([second, second, first]);
  fs.symlinkSync(p.path('src'), p.path('../other/link'));
  expect(looseHeadOf(p.path('../other/link'))).toBe(second);
  p.git('pack-refs', '--all');
  expect(looseHeadOf(p.dir)).toBeUndefined();
  p.commit();
  p.git('switch', '--detach', first);
  expect(looseHeadOf(p.dir)).toBeUndefined();
});
