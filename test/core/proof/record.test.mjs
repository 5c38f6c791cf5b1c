import fs from 'node:fs';
import { expect, test } from 'vitest';
import { asMarkdown } from '../../../src/features/proof/wording';
import { lines, ok, repository } from '../../support/day.mjs';

const testOf = (word) =>
  `require('node:test')('says ${word}', () => require('assert').equal(require('../src/word'), '${word}'));\n`;
const wordOf = (word) => `module.exports = '${word}';\n`;

/** A done ticket, its record beside the project, and a clone with no ledger that is on its branch. */
async function exported(work = { 'src/word.js': wordOf('new'), 'test/word.test.js': testOf('new') }, before = {}) {
  const p = await repository({ remote: true });
  p.commit({ 'src/word.js': wordOf('old'), ...before });
  p.git('push', 'origin', 'main');
  await p.add('in-review', { work, checks: [[1, 'node --test test/word.test.js']] });
  ok(p, 'review', '001', '--approve', '--reason', `Ran it in ${p.dir}/src with ghp_0123456789abcdefghij.`);
  p.git('push', 'origin', 'HEAD');
  p.git('clone', '--branch', 'feat/retry-uploads', '../origin.git', '../ci');
  const record = () => ok(p, 'proof', 'export', '001').json;
  const ci = p.from('../ci');
  const verify = (given = record(), ...flags) => {
    p.write('../proof.json', typeof given === 'string' ? given : JSON.stringify(given));
    return ci.ct2('proof', 'verify', '../proof.json', ...flags);
  };
  return { p, ci, record, verify };
}

test('a record holds no secret or local path, and verifies in a clone that it leaves as it was', async () => {
  const { p, ci, record, verify } = await exported();
  expect(record()).toMatchObject({
    _type: 'https://in-toto.io/Statement/v1',
    subject: [{ digest: { gitTree: p.git('rev-parse', 'HEAD^{tree}') } }],
    predicate: {
      level: 'proven',
      trials: { with_change: [{ tests: { passed: 1 } }], without_change: [{ tests: { failed: 1 } }] },
    },
  });
  expect(record().predicate.reviews[0].summary).toBe('Ran it in ./src with [masked].');
  const { code, stdout } = verify(record(), '--require=proven');
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/will be run.*\n {2}node --test[^]*Without it: fails[^]*also claims[^]*Proven/),
  ]);
  expect(ci.git('status', '--porcelain', '--ignored')).toBe('');
});

test('a rebase still verifies, and other code does not', async () => {
  const { p, ci, verify } = await exported();
  ci.git('switch', 'main');
  ci.commit({ 'src/app.js': lines({ 1: 'moved' }) });
  ci.git('rebase', 'main', 'feat/retry-uploads');
  expect(verify(undefined, '--json')).toMatchObject({ code: 0, json: { level: 'proven' } });
  ci.write('src/word.js', wordOf('other'));
  expect(verify()).toMatchObject({ code: 1, stderr: expect.stringContaining('src/word.js changed') });
  ci.commit();
  expect(verify()).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('about other code') });

  // A commit is slipped in under the change, and the record is made to start after it.
  ci.git('switch', '-c', 'sly', 'origin/main');
  const base = ci.commit({ 'src/hidden.js': '' });
  ci.git('cherry-pick', p.git('rev-parse', 'HEAD'));
  const record = ok(p, 'proof', 'export', '001').json;
  record.predicate.base.gitCommit = base;
  expect(verify(record)).toMatchObject({ code: 1, stderr: expect.stringContaining('does not cover') });
  expect(verify(record, '--base', base).code).toBe(0);
});

test('the level is found again, whatever the record claims', async () => {
  const { p, record, verify } = await exported(undefined, { 'test/word.test.js': testOf('old') });
  ok(p, 'accept', '001', 'tests-changed', '--reason', 'It is meant to change.');
  const claimed = record();
  expect(claimed.predicate).toMatchObject({ level: 'proven', doubts: [{ accepted_by: ['Ana'] }] });
  claimed.predicate.settings.test_files = ['elsewhere/'];
  expect(verify(claimed, '--json', '--require=proven')).toMatchObject({
    code: 1,
    json: { level: 'checked', doubts: [{ code: 'tests-changed' }], claims: { level: 'proven' } },
  });
  claimed.predicate.criteria[0].commands = ['exit 3'];
  expect(verify(claimed, '--json')).toMatchObject({ code: 1, json: { level: 'unverified' } });
});

test('a shell or a set-up that could decide the trials is shown, and keeps the level at checked', async () => {
  const { p, ci, record, verify } = await exported();
  const [good, rules] = [record(), ci.read('.git/info/exclude')];
  const found = (settings) =>
    verify(
      { ...good, predicate: { ...good.predicate, settings: { ...good.predicate.settings, ...settings } } },
      '--json',
    ).json;
  expect(found({ shell: '/bin/sh', setup: 'touch made.txt' })).toMatchObject({
    level: 'proven',
    settings: { shell: '/bin/sh', setup: 'touch made.txt', gates: [] },
  });
  p.write('../shell', '#!/bin/sh\nexec sh "$@"\n');
  fs.chmodSync(p.path('../shell'), 0o755);
  expect(found({ shell: p.path('../shell') })).toMatchObject({ level: 'checked', doubts: [{ code: 'unusual-shell' }] });
  const written = found({ setup: 'echo > test/more.test.js' });
  expect(written).toMatchObject({
    level: 'checked',
    doubts: [{ code: 'set-up-writes-tests', files: ['test/more.test.js'] }],
  });
  expect(asMarkdown(good.predicate, written)).toContain('Set-up: echo');
  expect(ci.read('.git/info/exclude')).toBe(rules);
});

test('a mistyped base and a folder are named as such, and a base that holds the change is searched', async () => {
  const { ci, verify } = await exported();
  expect(verify(undefined, '--base=mian').stderr).toContain('There is no branch or commit mian');
  expect(ci.ct2('proof', 'verify', 'src').stderr).toContain('src is not a plain file');
  ci.git('switch', 'main');
  ci.git('merge', '--squash', 'feat/retry-uploads');
  ci.commit();
  expect(verify(undefined, '--base=main', '--json').json.level).toBe('proven');
});

test('a bad record gets its cause, and runs nothing', async () => {
  const { p, record, verify } = await exported();
  const good = record();
  good.predicate.criteria[0].commands = [`touch ${p.path('../ran')}`];
  const withPredicate = (more) => ({ ...good, predicate: { ...good.predicate, ...more } });
  for (const [given, cause] of [
    ['{"_type": ', 'not valid JSON'],
    ['{}', 'not an in-toto Statement'],
    [{ ...good, predicateType: 'urn:ct2:proof:v9' }, 'unknown kind or version'],
    [{ ...good, padding: 'x'.repeat(2 ** 20) }, 'over 1 MiB'],
    [withPredicate({ patch: '--output=x' }), 'predicate.patch'],
    [withPredicate({ folder: '../' }), 'inside the repository'],
    [withPredicate({ criteria: [{ text: '', commands: ['true\u001b[8m; false'] }] }), 'plain text'],
  ])
    expect(verify(given), cause).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
  p.remove('../ci');
  p.git('clone', '--depth=1', '--branch', 'feat/retry-uploads', `file://${p.path('../origin.git')}`, '../ci');
  expect(verify(good).stderr).toContain('git fetch --unshallow');
  expect(p.exists('../ran')).toBe(false);
});
