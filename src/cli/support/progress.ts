import type { Run } from '../../core/verify/judge';
import type { CheckProgress, CheckResult } from '../../core/verify/run-checks';
import { describeRun, failureOf } from '../../core/verify/run-wording';
import { listSome } from '../../ledger/text/lines';
import type { RunContextOptions } from '../../runtime/run-context';
import { oneLine, plainText } from '../../system/terminal-text';
import { editorReport } from './editor-report';
import { note, print, warn } from './output';
import { hasLiveLines, showLiveLine, startSpinner } from './terminal';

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
export function checkProgress({ json }: { json?: boolean }, say = json ? note : print): CheckProgress {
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

/** How the work on one ticket is shown: as one live line in a terminal, and in a pipe as lines that name the ticket. */
export const followTicket =
  (flags: { json?: boolean }): NonNullable<RunContextOptions['follow']> =>
  (id, width) => {
    const say = flags.json ? note : print;
    const named = (text: string) => (width > 1 && !text.includes(id) ? `${id} ${text}` : text);
    if (!hasLiveLines()) return checkProgress(flags, (text) => say(named(text)));
    const since = Date.now();
    let step = 'starting';
    const show = (detail?: string) => {
      const label = [id, step, detail !== step && detail].filter(Boolean).join('  ');
      showLiveLine(id, oneLine(plainText(label)), since);
    };
    show();
    return {
      onStep: (next) => show((step = next)),
      onWait: show,
      onStart: ({ ac, command }) => show(`AC${ac} running: ${command}`),
      onResult: (result) => show(`AC${result.ac} ${describeRun(result)}`),
      onNote: (text) => (text.startsWith(id) ? say(text) : show(text)),
      end: () => showLiveLine(id),
    };
  };
