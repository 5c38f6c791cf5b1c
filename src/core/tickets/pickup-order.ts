import type { Problem } from '../../ledger/model/problem';
import { compareText, PRIORITIES, type Priority, type State } from '../../ledger/model/vocabulary';

/** What places a ticket in the pickup queue. */
export interface QueueEntry {
  name: string;
  state: State;
  priority: Priority;
  sealed: string;
  /** Pickup passes over it, for a dependency or the round cap. */
  passedOver?: boolean;
}

export function comparePickupOrder(a: QueueEntry, b: QueueEntry): number {
  return (
    Number(b.state === 'rejected') - Number(a.state === 'rejected') ||
    Number(a.passedOver ?? false) - Number(b.passedOver ?? false) ||
    PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) ||
    compareText(a.sealed, b.sealed) ||
    compareText(a.name, b.name)
  );
}

export function slotTaken(holder: { name: string; path: string }): Problem {
  const message = `${holder.name} is already in progress. Submit it, or add --switch to park it.`;
  return { code: 'slot_free', message, path: holder.path, line: 1 };
}
