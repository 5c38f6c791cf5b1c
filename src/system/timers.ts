import { setImmediate as nextTurn } from 'node:timers/promises';

/** Node fires a longer one at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** The longest that one turn may keep the event loop from anything else. */
export const SLICE_MS = 12;

/** Like `setTimeout`, for a wait that may be endless. */
export const setLongTimeout = (action: () => void, milliseconds: number): NodeJS.Timeout =>
  setTimeout(action, Math.min(milliseconds, LONGEST_TIMER_MS));

/** For long loops. Await the result at each step, and it lets other work in once a slice is used up. */
export function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since <= SLICE_MS) return;
    await nextTurn();
    since = performance.now();
  };
}
