/** What a change adds to the tests. The old tests are tried without that, and must not be blamed for its absence. */
import { ranNoTest, type Run } from '../judge';
import { wordsOf } from './shell';

export interface Edit {
  before: string;
  after: string;
}

/** It keeps every other test from running. */
export const hasFocusedTest = (text: string): boolean => /\b(it|test|describe)\.only\(|\bf(it|describe)\(/.test(text);

const DEFINES_TEST = /\bdef test|\bx?(it|test)(\.\w+)?\(|\bfunc Test|#\[test\]/g;
const SKIPS_TEST = /\.(skip|todo|Skip|skipTest)\b|\bx(it|test)\(|#\[ignore/g;

/** Such tests fail without the change if they import something new, and never run with it. */
export function addsOnlySkippedTests(edits: Edit[]): boolean {
  const gained = (pattern: RegExp) =>
    edits.reduce(
      (sum, { before, after }) => sum + (after.match(pattern)?.length ?? 0) - (before.match(pattern)?.length ?? 0),
      0,
    );
  return gained(SKIPS_TEST) > 0 && gained(SKIPS_TEST) >= gained(DEFINES_TEST);
}

/** The words by which these command lines pick a test, or a make target, that the old files lack. */
export function newSelectors(lines: string[], edits: Edit[]): string[] {
  const selectors = lines.flatMap((line) =>
    wordsOf(line.replace(/(^|[;&|])\s*\S+|(-m|run|exec) +(?=[a-z])\S+/g, ' ')).flatMap((word) =>
      word.startsWith('-') ? [] : word.split(/[:.]/).at(-1)!,
    ),
  );
  return selectors.filter(
    (word) =>
      word.length > 3 &&
      edits.some(({ after }) => after.includes(word)) &&
      !edits.some(({ before }) => before.includes(word)),
  );
}

const LOW_COVERAGE = /coverage.*(threshold|not reached|less than)|threshold.*not met/i;

/** Whether a run of the old tests fails for a reason other than that the new ones, by these names, are missing. */
export function failsOnOldTests({ ok, stopped, tests, assertion, command, output }: Run, newNames: string[]): boolean {
  if (ok || stopped) return !ok;
  const isNew = (text: string) => newNames.some((name) => text.includes(name));
  if (tests?.names.failed.some((name) => !isNew(name))) return true;
  const foundNone = ranNoTest(tests) && (!assertion || assertion.includes('No test'));
  return !foundNone && !isNew(`${command}\n${output}`) && !(tests?.failed === 0 && LOW_COVERAGE.test(output));
}
