import { listSome } from '../ledger/text/lines';
import type { ShellResult } from '../system/shell';
import type { CheckResult, Progress } from '../workflow/proof/run-checks';
import { formatDuration } from '../workflow/time';
import { note, print, warn } from './output';

const SHOWN_LINES = 30;
const SHOWN_CHARACTERS = 4000;

/** A check runs in a process group of its own, so Ctrl+C reaches it only through us. */
export function cancellation(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => controller.abort());
  return controller.signal;
}

export function describeOutcome({ exitCode, stopped, durationMs }: ShellResult): string {
  const verdict =
    stopped === 'timed-out'
      ? 'timed out'
      : stopped === 'flooded'
        ? 'flooded its output'
        : exitCode === 0
          ? 'passed'
          : 'failed';
  return `${verdict} (exit ${exitCode}, ${formatDuration(durationMs)})`;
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

/** Reports each check as it ends. Under `--json` that goes to stderr, which leaves stdout to the JSON. */
export function checkProgress({ json }: { json?: boolean }): Progress {
  const say = json ? note : print;
  return {
    signal: cancellation(),
    onWarning: warn,
    onStart: ({ ac, command }) => process.stdout.isTTY && say(`AC${ac} running: ${command}`),
    onResult: (result: CheckResult) => {
      say(
        [
          `AC${result.ac} ${describeOutcome(result)}: ${result.command}`,
          ...(result.ok ? [] : endOfOutput(result.output)),
        ].join('\n'),
      );
      if (result.changedFiles)
        warn(`That run proves nothing, since these files changed during it: ${listSome(result.changedFiles)}.`);
    },
  };
}
