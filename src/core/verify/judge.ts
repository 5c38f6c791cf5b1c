/** Whether a run passed, and how two runs compare. Nothing here runs or reads anything. */
import type { TestCounts, TestReport } from '../../ledger/records/run';
import type { ShellResult } from '../../system/shell';

export type RunStatus = 'passed' | 'failed' | 'skipped';

export interface Run extends ShellResult {
  command: string;
  /** `skipped` ended well and showed nothing, which is no pass. */
  status: RunStatus;
  ok: boolean;
  tests?: TestReport;
  /** What a failing test said. */
  assertion?: string;
  /** The code that it ran on. Absent when that changed meanwhile, or when nothing is recorded. */
  fingerprint?: string;
  changedFiles?: string[];
  /** The path of its record. */
  evidence?: string;
}

/** What Automake, Meson and others take for "skipped". */
const SKIP_EXIT_CODE = 77;

export const ranNoTest = (tests: TestCounts | undefined): boolean =>
  tests !== undefined && tests.passed + tests.failed === 0;

/** An unknown runner is judged by its exit code. `saidSkipped` is a gate's own sign that it did not really run. */
export function judgeRun({ exitCode, tests }: Pick<Run, 'exitCode' | 'tests'>, saidSkipped = false): RunStatus {
  if (exitCode === 0) return saidSkipped || ranNoTest(tests) ? 'skipped' : 'passed';
  return exitCode === SKIP_EXIT_CODE ? 'skipped' : 'failed';
}

/** Whether a run fails in a way that the same command on other code does not. */
export function failsAnew(run: Run, other: Run): boolean {
  if (run.ok || other.ok) return !run.ok;
  const known = new Set(other.tests?.names.failed);
  return (run.tests?.names.failed ?? []).some((name) => !known.has(name));
}

/**
 * The tests that fail without the change and are not seen to pass with it. Undefined if there are none, and empty if
 * their names are not known. A name can be made from the code under test, so a missing one counts only if fewer ran.
 */
export function unseenTests(without: Run, withChange: Run): string[] | undefined {
  const [before, after] = [without.tests, withChange.tests];
  if (!before || before.failed === 0) return undefined;
  const passed = new Set(after?.names.passed);
  const unseen = before.names.failed.filter((name) => !passed.has(name));
  if (!after) return unseen;
  if (before.names.failed.length > 0 && unseen.length === 0) return undefined;
  const isSkipped = unseen.some((name) => after.names.skipped.includes(name));
  return isSkipped || (before.unit === after.unit && after.passed < before.passed + before.failed) ? unseen : undefined;
}
