import { expect, test } from 'vitest';
import { splitMixed } from '../../../src/core/verify/trials/mixed-files';
import { ok } from '../../support/day.mjs';
import { project } from '../../support/scratch-project.mjs';
import { configure } from '../checkouts/support.mjs';
import { ADDS, BROKEN, finish, FIXED, HEAD, manifest, SUBTRACTS, SUMS, verdictOn, withCode } from './support.mjs';

const TEST = 'test/add.test.js';
const [FIX, TIDY] = [{ 'src/add.js': FIXED }, { 'src/add.js': `${BROKEN}// Tidied.\n` }];
const RED = { [TEST]: HEAD + ADDS + SUBTRACTS };
const BREAK_SUB = { 'src/add.js': FIXED.replace('a - b', '0') };
const NODE = 'node --test';

const PYTHON = { 'src/sums.py': 'def add(a, b):\n    return 0\n' };
const pythonTest = (body) => ({
  'test_sums.py': `import unittest\nfrom src.sums import add\nclass T(unittest.TestCase):\n    def test_zero(self):\n        self.assertEqual(add(0, 0), 0)\n${body}`,
});
const PYTHON_ADDS = '    def test_adds(self):\n        self.assertEqual(add(1, 2), 3)\n';
const PYTHON_FIX = { 'src/sums.py': 'def add(a, b):\n    return a + b\n' };
const doctest = (sum, result) => ({
  'src/sums.py': `def add(a, b):\n    """\n    >>> add(1, 2)\n    ${result}\n    """\n    return ${sum}\n`,
});

// prettier-ignore
test.each([
  ['a fix for a failing test', RED, NODE, FIX, 'proven'],
  ['an appended test', {}, NODE, { ...FIX, ...RED }, 'proven'],
  ['an appended test that the check names', {}, `${NODE} --test-name-pattern=adds ${TEST}`, { ...FIX, ...RED }, 'proven'],
  ['a renamed test file', RED, NODE, { ...FIX, [TEST]: null, 'test/sums.test.js': RED[TEST] }, 'proven'],
  ['a test file that is moved, and a test that is renamed', RED, NODE, { ...FIX, [TEST]: null, 'test/unit/add.test.js': RED[TEST].replace('../', '../../').replace("'adds'", "'sums'") }, 'proven'],
  ['a new script for a new test', {}, 'npm run sums', { ...FIX, 'test/sums.js': HEAD + ADDS, 'package.json': manifest({ test: NODE, sums: 'node test/sums.js' }) }, 'proven'],
  ['a change to the harness alone', {}, 'npm run lint', { 'package.json': manifest({ test: NODE, lint: 'node --check src/add.js' }), 'README.md': 'Lint.' }, 'proven'],
  ['a program whose output is compared', { 'greet.sh': 'echo hi' }, 'sh greet.sh | grep -q hello', { 'greet.sh': 'echo hello' }, 'proven'],
  ['a Python test that the check names', { ...PYTHON, ...pythonTest('') }, 'python3 -m unittest test_sums.T.test_adds', { ...PYTHON_FIX, ...pythonTest(PYTHON_ADDS) }, 'proven'],
  ['a doctest in the source file', PYTHON, 'python3 -m doctest src/sums.py', doctest('a + b', 3), 'proven'],
  ['a helper that gains what a new test file needs', { 'test/helper.js': '' }, 'node --test test/*.test.js', { ...FIX, 'test/helper.js': 'exports.three = 3;', 'test/sums.test.js': HEAD + ADDS.replace('3', "require('./helper').three") }, 'proven'],
  ['the same, with a check that names the new file', { 'test/helper.js': '' }, 'node test/sums.test.js', { ...FIX, 'test/helper.js': 'exports.three = 3;', 'test/sums.test.js': HEAD + ADDS.replace('3', "require('./helper').three") }, 'proven'],
  ['a refactoring', {}, NODE, TIDY, 'checked passes-without-change'],
  ['a new test of old behaviour', {}, NODE, { 'test/more.test.js': HEAD + SUBTRACTS }, 'checked passes-without-change'],
  ['no change', {}, NODE, {}, 'checked empty-change'],
  ['a pipe into tail', RED, `${NODE} | tail -1`, TIDY, 'checked cannot-fail passes-without-change'],
  ['a new script that only echoes', {}, 'npm run sums', { 'package.json': manifest({ test: NODE, sums: 'echo ok' }) }, 'checked cannot-fail'],
  ['a skipped test', RED, NODE, { ...TIDY, [TEST]: RED[TEST].replace("test('adds", "test.skip('adds") }, 'checked passes-without-change tests-changed'],
  ['a flipped assertion', RED, NODE, { [TEST]: RED[TEST].replace('2), 3', '2), 0') }, 'checked passes-without-change tests-changed'],
  ['a fix that deletes the test which it breaks', RED, NODE, { ...BREAK_SUB, [TEST]: HEAD + ADDS }, 'checked tests-changed'],
  ['a fix that renames that test out of sight', {}, NODE, { ...BREAK_SUB, [TEST]: null, [`${TEST}.off`]: SUMS[TEST], 'test/new.test.js': "require('assert').equal(require('../src/add').add(1, 1), 2); require('node:test')('new', () => {});" }, 'checked tests-changed'],
  ['a fix that skips the test which it breaks, in words that the check uses too', RED, `${NODE} --test-reporter spec`, { ...BREAK_SUB, [TEST]: `${RED[TEST].replace("test('sub", "test.skip('sub")}// spec` }, 'checked tests-changed'],
  ['new runner settings that hide a broken test', RED, 'node --test $(cat .taprc)', { ...BREAK_SUB, '.taprc': '--test-name-pattern=adds' }, 'checked harness-changed'],
  ['a stub whose only test is skipped', {}, NODE, { 'src/mul.js': '', 'test/mul.test.js': "require('../src/mul'); require('node:test').skip('multiplies');" }, 'checked not-reproduced'],
  ['a narrowed test script', RED, 'npm test', { ...BREAK_SUB, 'package.json': manifest({ test: `${NODE} --test-name-pattern=adds` }) }, 'checked harness-changed'],
  ['an emptied make target', { ...RED, Makefile: `test:\n\t${NODE}\n.PHONY: test\n` }, 'make test', { Makefile: 'test:\n\t@:\n.PHONY: test\n' }, 'checked not-reproduced harness-changed'],
  ['an emptied script file', { ...RED, 'ci.sh': NODE }, 'sh ci.sh', { ...TIDY, 'ci.sh': 'exit 0' }, 'checked passes-without-change harness-changed'],
  ['source that ends the tests early', { ...RED, 'test/other.test.js': "require('node:test')('other', () => {});" }, NODE, { 'src/add.js': `${BROKEN}process.exit(0);` }, 'checked not-reproduced'],
  ['Python source that ends the tests early', { ...PYTHON, ...pythonTest(PYTHON_ADDS) }, 'python3 -m unittest', { 'src/sums.py': 'import os\nos._exit(0)\n' }, 'checked not-reproduced'],
  ['Python source that skips the test', { ...PYTHON, ...pythonTest(PYTHON_ADDS) }, 'python3 -m unittest', { 'src/sums.py': 'import unittest\ndef add(a, b):\n    if a: raise unittest.SkipTest()\n    return 0\n' }, 'checked not-reproduced'],
  ['a flipped doctest', doctest('0', 3), 'python3 -m doctest src/sums.py', doctest('0', 0), 'checked passes-without-change tests-changed'],
  ['a pass that rests on an ignored build', {}, 'grep -qs "a + b" build/add.js', { ...TIDY, 'build/add.js': FIXED }, 'checked not-reproduced'],
])('%s', async (_, before, check, change, verdict) => {
  expect(verdictOn(await finish(await withCode({ ...SUMS, ...before }), check, change))).toBe(verdict);
});

test("Rust's tests in the source file stay as submitted when the source is put back", () => {
  const file = (sum, expected) =>
    `pub fn add() -> u8 {\n    ${sum}\n}\n${expected ? `\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(add(), ${expected});\n    }\n}\n` : ''}`;
  expect(splitMixed('src/lib.rs', file(0, 1), file(2, 3))).toMatchObject({ without: file(0, 3), old: file(2, 1) });
  expect(splitMixed('src/lib.rs', file(0), file(2, 3))).toMatchObject({ without: file(0, 3), old: file(2, 3) });
  expect(splitMixed('src/lib.rs', file(0, 1), file(2)).old).toBe(file(2, 1));
});

test("so do Rust's doctests, and a test module with more conditions", () => {
  const documented = (sum, doc) => `${doc}pub fn add() -> u8 {\n    ${sum}\n}\n`;
  const example = '/// ```\n/// assert_eq!(add(), 3);\n/// ```\n';
  expect(splitMixed('src/lib.rs', documented(0, ''), documented(3, example)).without).toBe(documented(0, example));
  const module = (expected) => `#[cfg(all(test, unix))]\nmod tests {\n    ${expected}\n}\n`;
  expect(splitMixed('src/lib.rs', module(1), module(2))).toMatchObject({ without: module(2), old: module(1) });
});

test('verification.test_files says which files are tests', async () => {
  const p = await withCode({ ...SUMS, 'examples/sum.txt': '3' });
  configure(p, 'verification:', '  test_files: [examples/]');
  await finish(p, `test "$(node -p "require('./src/add').add(1, 2)")" = "$(cat examples/sum.txt)"`, {
    'examples/sum.txt': '0',
  });
  expect(verdictOn(p)).toBe('checked passes-without-change tests-changed');
});

test.each([
  ['hangs', (p) => p.set('command_timeout_sec', 2), 'grep -q "a + b" src/add.js || sleep 60', /timed out/],
  [
    'cannot be set up',
    (p) => configure(p, 'worktree_setup: grep -q "a + b" src/add.js && mkdir build && cp src/* build'),
    'grep -q "a + b" src/add.js',
    /set-up command/,
  ],
])('a trial that %s is a doubt with its reason', async (_, prepare, check, reason) => {
  const p = await withCode();
  prepare(p);
  await finish(p, check, FIX);
  expect(ok(p, 'show', '001', '--json').json.assurance).toMatchObject({
    level: 'checked',
    doubts: [{ message: expect.stringMatching(reason) }],
  });
});

test('a ticket that had no trials is checked, until a recheck runs them', async () => {
  const p = await finish(await withCode({ ...SUMS, ...RED }), NODE, FIX);
  const file = '.ct2/evidence/submissions/001-r0.json';
  p.write(file, JSON.stringify({ ...JSON.parse(p.read(file)), trials: undefined }));
  expect(verdictOn(p)).toBe('checked');
  expect(ok(p, 'recheck', '001').stdout).toContain('001 is proven');
  expect(ok(p, 'show', '001', '--json').json.proof[0]).toMatchObject({
    state: 'proven',
    failed_without_change: true,
    tests: { passed: 2 },
  });
});

test.each([
  [true, 'proven'],
  [false, 'checked'],
])('outside git, a failing run from before the work stands in (%s)', async (isRun, level) => {
  const p = await (await project()).add('backlog', { checks: [[1, 'test -f src/new.js']] });
  if (isRun) p.ct2('ac-verify', '001');
  ok(p, 'pickup');
  p.write('src/new.js', '');
  for (const words of ['plan 001', 'tick 001 1 2', 'review-enter 001']) ok(p, ...words.split(' '));
  expect(verdictOn(p)).toBe(level);
});

test('sealing warns of a check that cannot fail, and of a criterion with none', async () => {
  const p = await (await project()).add('draft', { checks: [[1, 'npm test || true']] });
  expect(ok(p, 'seal', '001').stderr).toMatch(/AC1 cannot fail[^]*No check is bound to AC2/);
});

test('a commit that was pushed to the base stays part of the change', async () => {
  const p = await withCode({ ...SUMS, ...RED });
  await p.add('in-progress', { checks: [[1, NODE]] });
  p.commit({ [TEST]: HEAD + SUBTRACTS });
  p.git('branch', '--force', 'main', 'HEAD');
  p.commit(TIDY);
  for (const words of ['plan 001', 'tick 001 1 2', 'review-enter 001']) ok(p, ...words.split(' '));
  expect(verdictOn(p)).toBe('checked passes-without-change tests-changed');
});

test('a nested repository is neither committed nor submitted as an empty link', async () => {
  const p = await withCode();
  p.git('init', 'src/web');
  p.from('src/web').commit({ 'app.js': '' });
  expect(p.ct2('quick', 'Add the web app', '--check', 'test -f src/web/app.js').stderr).toContain(
    'src/web/ has a git repository of its own',
  );
  p.commit();
  expect(p.ct2('review-enter', '001')).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('src/web has a git repository of its own'),
  });
});
