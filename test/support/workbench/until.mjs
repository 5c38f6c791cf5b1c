import { setTimeout } from 'node:timers/promises';

export const TIMEOUT_MS = 20_000;
const POLL_MS = 50;

/** Waits for what no locator can express: polls `look` and returns its first truthy answer. */
export async function until(what, look) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const found = await look();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await setTimeout(POLL_MS);
  }
}
