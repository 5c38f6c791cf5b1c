import type { TestCounts } from '../../ledger/records/run';
import { listSome, plural } from '../../ledger/text/lines';
import { describeOutcome } from '../../system/shell-outcome';
import { formatDuration } from '../../system/time';
import { ranNoTest, type Run } from './judge';
import type { Job } from './runner';

const SHOWN_CHARACTERS = 6000;
const SHOWN_NAMES = 5;

/** Such as "3 tests passed", or "1 of 3 tests failed". */
export function describeTests(tests: TestCounts): string {
  const { passed, failed, skipped, unit = 'test' } = tests;
  if (ranNoTest(tests)) return skipped > 0 ? `no test ran, ${skipped} skipped` : 'no test ran';
  const ran = failed > 0 ? `${failed} of ${plural(passed + failed, unit)} failed` : `${plural(passed, unit)} passed`;
  return skipped > 0 ? `${ran}, ${skipped} skipped` : ran;
}

/** Such as "passed (exit 0, 1.2 s, 3 tests passed)". */
export function describeRun(run: Run & Pick<Job, 'name'>): string {
  const { status, tests, exitCode, durationMs, stopped } = run;
  if (stopped || (!tests && (status !== 'skipped' || !run.name))) return describeOutcome(run);
  if (status === 'skipped' && !ranNoTest(tests)) return 'was skipped, which is no pass';
  return `${run.ok ? 'passed' : 'failed'} (exit ${exitCode}, ${formatDuration(durationMs)}, ${describeTests(tests!)})`;
}

/** The tests that failed and what the first said, where those are known. */
export function failureOf({
  tests,
  assertion,
  status,
}: Pick<Run, 'tests' | 'assertion' | 'status'>): string | undefined {
  if (status === 'skipped' && ranNoTest(tests))
    return 'It ended well, but no test ran, so it shows nothing. See that its filter matches a test, and that the test is not skipped.';
  const names = tests?.names.failed ?? [];
  return tests && assertion
    ? [names.length > 0 ? `Failed: ${listSome(names, SHOWN_NAMES)}` : [], assertion].flat().join('\n')
    : undefined;
}

/** For an agent, which has a use for the end of the output too. */
export const detailOf = (run: Run): string =>
  [run.ok ? undefined : failureOf(run), run.output.trim().slice(-SHOWN_CHARACTERS)].filter(Boolean).join('\n\n');
