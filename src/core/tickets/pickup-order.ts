import type { Problem } from '../../ledger/model/problem';
import { compareText, PRIORITIES, type Priority, type State } from '../../ledger/model/vocabulary';

/** What places a ticket in the pickup queue. */
export interface QueueEntry {
  name: string;
  state: State;
  priority: Priority;
  sealed: string;
  order?: string;
  /** Pickup passes over it, for a dependency or the round cap. */
  passedOver?: boolean;
}

/** Digits that sort as text. Unless a ticket was moved, they are the time of its seal and its id. */
export const rankOf = ({ order, sealed, name }: QueueEntry): string =>
  order ?? `${sealed.replace(/\D/g, '').padEnd(14, '0')}${String(parseInt(name, 10) || 0).padStart(7, '0')}5`;

/** There always is one, so moving a ticket changes no other ticket's file. */
export function rankBetween(low = '', high?: string): string {
  if (high === undefined || high <= low) return `${low}5`;
  const width = Math.max(low.length, high.length) + 1;
  const sum = BigInt(low.padEnd(width, '0')) + BigInt(high.padEnd(width, '0'));
  return String(sum / 2n)
    .padStart(width, '0')
    .replace(/(?<=.)0+$/, '');
}

export function comparePickupOrder(a: QueueEntry, b: QueueEntry): number {
  return (
    Number(b.state === 'rejected') - Number(a.state === 'rejected') ||
    Number(a.passedOver ?? false) - Number(b.passedOver ?? false) ||
    PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) ||
    ((a.order ?? b.order) ? compareText(rankOf(a), rankOf(b)) : 0) ||
    compareText(a.sealed, b.sealed) ||
    compareText(a.name, b.name)
  );
}

export function slotTaken(holder: { name: string; path: string }): Problem {
  const message = `${holder.name} is already in progress. Submit it, or add --switch to park it.`;
  return { code: 'slot_free', message, path: holder.path, line: 1 };
}
