import { setTimeout as sleep } from 'node:timers/promises';
import type { WritableLedger } from '../ledger/reader/ledger';
import { isLive, listActivities } from '../ledger/records/activity';
import { readClock, startClock } from '../ledger/records/clock';
import { commitEffects } from '../ledger/store/journal';
import { withLedgerLock } from '../ledger/store/lock';
import { Catalog } from '../ledger/tickets/catalog';
import type { TicketFile } from '../ledger/tickets/ticket';

const FIRST_WAIT_MS = 30_000;
const LONGEST_WAIT_MS = 30 * 60_000;
/** About six hours, which outlasts the usual window of a subscription. */
export const MOST_WAITS = 17;

export const backOff = (waits: number): number => Math.min(FIRST_WAIT_MS * 2 ** waits, LONGEST_WAIT_MS);

/** By clock: the time up to which this process has stopped it, since two roles may wait on one ticket at once. */
const stoppedUntil = new Map<string, number>();

/** The waiting ticket's clock, and those of tickets that are next in line for a review. Any other ticket is being worked on. */
function stopClocksUntil(ledger: WritableLedger, ticket: string | undefined, until: (stopped: number) => number) {
  return withLedgerLock(ledger, () => {
    const isHeldUp = ({ id, state }: TicketFile) =>
      id === ticket || (state === 'in-review' && !listActivities(ledger, id).some(isLive));
    const files = new Catalog(ledger).files(['in-progress', 'in-review']).filter(isHeldUp);
    const effects = files.flatMap(({ id, state, path }) => {
      const [key, clock] = [ledger.absolute(path), state === 'in-progress' ? 'started' : 'in-review'] as const;
      const [from, since] = [Math.max(Date.now(), stoppedUntil.get(key) ?? 0), readClock(ledger, id, clock)];
      stoppedUntil.set(key, until(from));
      return since === undefined ? [] : startClock(id, clock, Math.round((since + until(from) - from) / 1000) * 1000);
    });
    commitEffects(ledger, effects);
  });
}

/** The breakers' clocks are moved on beforehand, so that one applied during the wait sees no time pass. */
export async function waitWithClocksStopped(
  ledger: WritableLedger,
  ticket: string | undefined,
  milliseconds: number,
  signal: AbortSignal | undefined,
): Promise<void> {
  const end = Date.now() + milliseconds;
  await stopClocksUntil(ledger, ticket, (stopped) => Math.max(end, stopped));
  try {
    await sleep(milliseconds, undefined, { signal });
  } catch (error) {
    await stopClocksUntil(ledger, ticket, () => Date.now());
    throw error;
  }
}
