import { setTimeout as sleep } from 'node:timers/promises';
import type { WritableLedger } from '../ledger/reader/ledger';
import { readClock, startClock } from '../ledger/records/clock';
import { commitEffects } from '../ledger/store/journal';
import { withLedgerLock } from '../ledger/store/lock';
import { Catalog } from '../ledger/tickets/catalog';

const FIRST_WAIT_MS = 30_000;
const LONGEST_WAIT_MS = 30 * 60_000;
/** About six hours, which outlasts the usual window of a subscription. */
export const MOST_WAITS = 17;

export const backOff = (waits: number): number => Math.min(FIRST_WAIT_MS * 2 ** waits, LONGEST_WAIT_MS);

/** By project: the time up to which this process has stopped the clocks, since two roles may wait at once. */
const stoppedUntil = new Map<string, number>();

function stopClocksUntil(ledger: WritableLedger, until: number): Promise<void> {
  return withLedgerLock(ledger, () => {
    const job = until - Math.max(Date.now(), stoppedUntil.get(ledger.project) ?? 0);
    stoppedUntil.set(ledger.project, until);
    const effects = new Catalog(ledger).files(['in-progress', 'in-review']).flatMap(({ id, state }) => {
      const clock = state === 'in-progress' ? 'started' : 'in-review';
      const since = readClock(ledger, id, clock);
      return since === undefined ? [] : startClock(id, clock, Math.round((since + job) / 1000) * 1000);
    });
    commitEffects(ledger, effects);
  });
}

/** The breakers' clocks are moved on beforehand, so that one applied during the wait sees no time pass. */
export async function waitWithClocksStopped(
  ledger: WritableLedger,
  milliseconds: number,
  signal: AbortSignal | undefined,
): Promise<void> {
  await stopClocksUntil(ledger, Math.max(Date.now() + milliseconds, stoppedUntil.get(ledger.project) ?? 0));
  try {
    await sleep(milliseconds, undefined, { signal });
  } catch (error) {
    await stopClocksUntil(ledger, Date.now());
    throw error;
  }
}
