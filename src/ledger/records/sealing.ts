/**
 * Which sealing of a ticket a run belongs to. An id is the baseline's time and, where we sealed the ticket, a random
 * part. Ids are matched and never ordered, so a wrong clock changes nothing.
 */
import { paths } from '../model/paths';
import type { Ledger } from '../reader/ledger';
import type { Effect } from '../store/journal';
import { randomHex } from '../text/stamps';
import { readBaseline } from './baseline';

export const newSealing = (id: string, now: string): Effect => ({
  do: 'write',
  path: paths.stamp(id, 'sealing'),
  text: `${now}-${randomHex()}\n`,
});

export function sealingOf(ledger: Ledger, id: string): string | undefined {
  const time = readBaseline(ledger, id)?.timestamp;
  const stamp = time && ledger.readIfAble(paths.stamp(id, 'sealing'))?.trim();
  // Other tools may have sealed it again since.
  return stamp && stamp.startsWith(time) ? stamp : time;
}
