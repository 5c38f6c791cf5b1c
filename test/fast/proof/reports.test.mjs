import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readJUnit } from '../../../src/core/verify/reports/junit';
import { OutputReader } from '../../../src/core/verify/reports/output';
import { cannotFail } from '../../../src/core/verify/trials/shell';
import { Project, projectAt } from '../../support/scratch-project.mjs';

/** In pieces of seven bytes, so that lines and characters are cut. */
function read(text, size = 7) {
  const [reader, bytes] = [new OutputReader(), Buffer.from(text)];
  for (let at = 0; at < bytes.length; at += size) reader.read(bytes.subarray(at, at + size), 'stdout');
  return reader.end();
}

const counts = ({ tests }) => tests && [tests.passed, tests.failed, tests.skipped];

// prettier-ignore
test.each([
  ['node:test', 'ok 1 - adds\nnot ok 2 - halves\nok 3 - later # SKIP\n# tests 3\n# pass 1\n# fail 1\n# cancelled 0\n# skipped 1\n# todo 0\n', [1, 1, 1], ['halves']],
  ['node:test, on a file with no test', 'ok 1 - a.test.mjs\n# pass 1\n# fail 0\n', [0, 0, 0], []],
  ['node:test, as spec', '✔ adds (1.2ms)\n✔ /a b/x.test.js (9ms)\n✔ works in Node.js (1ms)\nℹ pass 3\nℹ fail 0\n', [2, 0, 0], []],
  ['Vitest', ' FAIL  a.test.ts > sums > halves\n\u001b[2m      Tests \u001b[22m 1 failed | 2 passed | 2 skipped (5)\n', [2, 1, 2], ['halves']],
  ['Vitest, with no file', 'No test files found, exiting with code 0\n', [0, 0, 0], []],
  ['Jest', '  ● sums › halves\nTest Suites: 1 failed, 1 total\r\nTests:       1 failed, 1 todo, 2 passed, 4 total\r\n', [2, 1, 1], ['halves']],
  ['Mocha', '    ✔ adds\n    1) halves\n    2) "after each" hook\n\n  1 passing (4ms)\n  1 pending\n  2 failing\n\n  1) sums\n', [1, 1, 1], ['halves']],
  ['pytest', 'FAILED t.py::test_halves - assert 1 == 2\n==== 1 failed, 2 passed, 1 skipped, 3 warnings in 61.20s (0:01:01) ====\n', [2, 1, 1], ['t.py::test_halves']],
  ['pytest -q', '2 deselected in 0.01s\n', [0, 0, 0], []],
  ['unittest', 'FAIL: test_halves (t.T.test_halves)\nRan 4 tests in 0.001s\n\nFAILED (failures=1, skipped=1)\n', [2, 1, 1], ['test_halves (t.T.test_halves)']],
  ['unittest, all skipped', 'Ran 2 tests in 0.000s\n\nOK (skipped=2)\n', [0, 0, 2], []],
  ['go test', '?   \tshop/cmd\t[no test files]\nok  \tshop/a\t(cached)\n--- FAIL: TestHalves (0.00s)\nFAIL\tshop/b\t0.002s\n', [1, 1, 0], ['TestHalves']],
  ['go test, unmatched', 'ok  \tshop/a\t0.002s [no tests to run]\n', [0, 0, 0], []],
  ['go test -v', '=== RUN   TestA\n--- SKIP: TestA (0.00s)\nPASS\nok  \tshop/a\t0.002s\n', [0, 0, 1], []],
  ['go test -v, with subtests', '=== RUN   TestA\n=== RUN   TestA/b\n--- PASS: TestA (0.00s)\n    --- SKIP: TestA/b (0.00s)\n', [0, 0, 1], []],
  ['pytest --collect-only', '==== 2 tests collected in 0.01s ====\n', [0, 0, 0], []],
  ['cargo test', 'test a::halves ... FAILED\ntest result: FAILED. 2 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n', [2, 1, 1], ['a::halves']],
  ['a workspace', 'packages/a test:       Tests  2 passed (2)\n@shop/b:test: # pass 3\n', [5, 0, 0], []],
  ['a filter that matches no package', 'No projects matched the filters in "/shop"\n', [0, 0, 0], []],
  ['something else', 'ok\n3 files in 2s\nOK\n12 pending\n', undefined, undefined],
])('%s is counted', (_, output, expected, failed) => {
  const report = read(output);
  expect([counts(report), report.tests?.names.failed]).toEqual([expected, failed]);
});

test.each([
  [
    '    a_test.go:5: connecting\n--- PASS: TestA (0.00s)\n    a_test.go:9: got 0\n--- FAIL: TestB (0.00s)\n--- PASS: TestC (0.00s)\n',
    'a_test.go:9: got 0',
  ],
  ['{"Time":"","Action":"output","Output":"    a_test.go:9: got 0\\n"}\n', 'a_test.go:9: got 0'],
  ['  ✔ throws AssertionError\n  AssertionError: 0 == 3\n      at a.js:1\n', 'AssertionError: 0 == 3'],
])('the failing assertion in %j is found', (output, assertion) => expect(read(output).assertion).toBe(assertion));

test('counts are found before a flood, and a flood of names is bounded', () => {
  const names = Array.from({ length: 30_000 }, (_, at) => `✔ test ${at}\n`).join('');
  const { tests } = read(`# pass 2\n${'x'.repeat(9_000_000)}\n${names}`, 65_536);
  expect([tests.passed, tests.names.passed.length]).toEqual([2, 10_000]);
});

test.each(
  [
    [
      '<testsuites><testcase name="a"/><testsuite><testcase name="b"><failure message="1 &lt; 2"/></testcase><testcase name="c"><skipped/></testcase></testsuite></testsuites>',
      [1, 1, 1],
    ],
    ['\uFEFF<?xml version="1.0"?><testsuite tests="9"/>', [0, 0, 0]],
    ['<testsuite><testcase name="cut"', undefined],
    ['<!DOCTYPE a [<!ENTITY a "aaaa">]><testsuite>&a;</testsuite>', undefined],
    ['<a>'.repeat(50_000) + '</a>'.repeat(50_000), undefined],
    [`<a>${' '.repeat(9 * 1024 * 1024)}</a>`, undefined],
  ].map(([xml, expected]) => [xml.slice(0, 40), xml, expected]),
)('the JUnit report %s is read, or passed over with a warning', async (_, xml, expected) => {
  const [p, warnings] = [new Project(), []];
  p.write('deep/report.xml', xml);
  const report = await readJUnit(p.dir, (warning) => warnings.push(warning));
  expect([report && counts(report), warnings.length]).toEqual([expected, expected ? 0 : 1]);
});

test('a check shows its counts and its failing assertion, and one that runs no test fails', async () => {
  const junit = `echo '<testsuite><testcase name="a"/></testsuite>' > "$CT2_JUNIT_DIR/a.xml"`;
  const checks = [
    [1, 'node --test a.test.js'],
    [2, 'node --test --test-name-pattern=typo a.test.js'],
    [2, junit],
  ];
  const p = await projectAt('in-progress', { checks });
  fs.writeFileSync(p.path('a.test.js'), "require('node:test')('halves', () => require('assert').equal(1, 2));");
  const { code, stdout } = p.ct2('ac-verify', '001');
  expect(code).toBe(1);
  expect(stdout).toMatch(/AC1 failed .*1 of 1 test failed.*\n +Failed: halves\n.*1 == 2.*\nAC2 failed .*no test ran/);
  expect(stdout).toMatch(/AC2 passed .*1 test passed/);
  expect(p.ct2('show', '001').stdout).toMatch(/fails · 1 of 1 test failed.*\n.*1 == 2/);
});

test('what a check prints is stored with its secrets masked', async () => {
  const p = (await projectAt('in-progress', { checks: [[1, 'printenv SHOP_TOKEN; exit 1']] })).withEnv({
    SHOP_TOKEN: 'made-up-value-123',
  });
  p.ct2('ac-verify', '001');
  expect(Object.values(p.contents('.ct2/evidence')).join()).toMatch(/^(?![^]*made-up)[^]*\[masked\]/);
});

test.each([
  'true',
  'echo ok',
  'npm test || true',
  'npm test||:',
  'npm test; echo done',
  'npm test 2>&1 | tail -5',
  '(npm test || exit 0)',
  'cd a && npm test || echo failed',
  'npm test &',
])('%s cannot fail', (command) => expect(cannotFail(command)).toBe(true));

test.each([
  'npm test && echo ok',
  'rm -f x || true; npm test',
  'rm x || true && npm test',
  'npm test | grep -q pass',
  'set -o pipefail; npm test | tail',
  'npm test || exit 1; echo ok',
  'npm test || { echo no; exit 1; }',
  'grep -q "|| true" run.sh',
  'test "$(app | tail -1)" = ok',
  '! app | head -1',
  'cat file',
  'true-color-check',
])('%s can fail', (command) => expect(cannotFail(command)).toBe(false));
