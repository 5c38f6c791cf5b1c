import { diffArrays } from 'diff';
import { splitLines } from '../../ledger/text/lines';

const PATIENCE_MS = 200;

/** Where a line of `before` is in `after`. One that was changed or removed gives way to what stands in its place. */
export function followLine(before: string, after: string, line: number): number {
  const lines = splitLines(after);
  let [old, now] = [1, 1];
  for (const { added, removed, count } of diffArrays(splitLines(before), lines, { timeout: PATIENCE_MS }) ?? []) {
    if (!added && line < old + count) return Math.max(1, Math.min(removed ? now : now + line - old, lines.length));
    if (!added) old += count;
    if (!removed) now += count;
  }
  return line;
}
