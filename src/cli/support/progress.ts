import type { Run } from '../../core/verify/judge';
import type { CheckProgress, CheckResult } from '../../core/verify/run-checks';
import { describeRun, failureOf } from '../../core/verify/run-wording';
import { listSome } from '../../ledger/text/lines';
import { oneLine } from '../../system/terminal-text';
import { editorReport } from './editor-report';
import { note, print, warn } from './output';
import { startSpinner } from './terminal';

const SHOWN_LINES = 30;
const SHOWN_CHARACTERS = 4000;

let controller: AbortController | undefined;

/** A check runs in a process group of its own, so Ctrl+C reaches it only through us. */
export function cancellation(): AbortSignal {
  if (!controller)
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => controller?.abort());
  return (controller ??= new AbortController()).signal;
}

export const endOfOutput = (output: string): string[] =>
  output.trim() === ''
    ? []
    : output
        .trimEnd()
        .slice(-SHOWN_CHARACTERS)
        .split('\n')
        .slice(-SHOWN_LINES)
        .map((line) => `    ${line}`);

/** The failing assertion where that is known, and otherwise the end of the output. */
export const failureLines = (run: Run): string[] => (run.ok ? [] : endOfOutput(failureOf(run) ?? run.output));

export const resultJson = ({ ac, command, exitCode, ok, stopped, changedFiles, tests }: CheckResult) => ({
  ac,
  command,
  ok,
  exit_code: exitCode,
  timed_out: stopped === 'timed-out',
  changed_files: changedFiles,
  tests: tests && { ...tests, names: undefined },
});

/** Reports each check as it ends. Under `--json` that goes to stderr, which leaves stdout to the JSON. */
export function checkProgress({ json }: { json?: boolean }): CheckProgress {
  const say = json ? note : print;
  return {
    signal: cancellation(),
    onNote: say,
    onWarning: warn,
    onRemedy: (remedy) => (editorReport.remedy = remedy),
    onStart: ({ ac, command }) => startSpinner(oneLine(`AC${ac} running: ${command}`)),
    onWait: (what) => startSpinner(oneLine(what)),
    onResult: (result: CheckResult) => {
      say([`AC${result.ac} ${describeRun(result)}: ${result.command}`, ...failureLines(result)].join('\n'));
      if (result.changedFiles)
        warn(`That run proves nothing, since these files changed during it: ${listSome(result.changedFiles)}.`);
    },
  };
}
