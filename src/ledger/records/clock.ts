import { paths } from '../model/paths';
import type { Ledger } from '../reader/ledger';
import type { Effect } from '../store/journal';
import { parseTimestamp, timestamp } from '../text/stamps';

export type ClockName = 'started' | 'in-review' | 'review-overdue';

/** When a clock was started. Agents write dates in any form, and then the file's own time counts. */
export function readClock(ledger: Ledger, id: string, clock: ClockName): number | undefined {
  const path = paths.stamp(id, clock);
  return parseTimestamp(ledger.readIfAble(path)?.trim()) ?? ledger.modifiedAt(path);
}

export const startClock = (id: string, clock: ClockName, since = Date.now()): Effect => ({
  do: 'write',
  path: paths.stamp(id, clock),
  text: `${timestamp(since)}\n`,
});

export const stopClock = (id: string, clock: ClockName): Effect => ({ do: 'remove', path: paths.stamp(id, clock) });
