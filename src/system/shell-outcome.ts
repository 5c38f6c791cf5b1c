import type { ShellResult } from './shell';
import { formatDuration } from './time';

export const stopWords = (stopped: string | undefined): string | undefined =>
  stopped && (stopped === 'timed-out' ? 'timed out' : 'flooded its output');

export function describeOutcome({ exitCode, stopped, durationMs }: ShellResult): string {
  const verdict = stopWords(stopped) ?? (exitCode === 0 ? 'passed' : 'failed');
  return `${verdict} (exit ${exitCode}, ${formatDuration(durationMs)})`;
}
