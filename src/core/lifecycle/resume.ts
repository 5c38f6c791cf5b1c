import { paths } from '../../ledger/model/paths';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { startClock, stopClock } from '../../ledger/records/clock';
import { readSidecars } from '../../ledger/records/sidecar';
import { withLedgerLock } from '../../ledger/store/lock';
import { type MoveRequest, moveTicket } from '../../ledger/store/move';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket, TicketFile } from '../../ledger/tickets/ticket';
import { slotHolders } from '../tickets/slot';

export const RESUMPTIONS = {
  'in-review': 'It returns to review with a fresh clock. The reviews that are in still count.',
  rejected: 'It returns as rework, and gets one more round.',
  'in-progress': 'It returns to in progress with a fresh clock.',
  backlog: 'Another ticket is in progress, so it returns to the backlog.',
} as const;

/** Where an escalated ticket was, from what each breaker leaves behind. A verdict stands, so it leads on to rework. */
export function resumesTo(catalog: Catalog, { id, round }: Ticket): keyof typeof RESUMPTIONS {
  const { ledger } = catalog;
  if (ledger.exists(paths.stamp(id, 'review-overdue'))) return 'in-review';
  if (ledger.exists(paths.submission(id, round)) || readSidecars(ledger, id, round).length > 0) return 'rejected';
  return slotHolders(catalog).length > 0 ? 'backlog' : 'in-progress';
}

/** Whether a person has let a ticket go on after this round, whatever the cap. */
export const hasExtraRound = (ledger: Ledger, { id, round }: Ticket): boolean =>
  ledger.readIfAble(paths.stamp(id, 'resumed'))?.trim() === String(round);

function resumption({ id, round }: Ticket, to: keyof typeof RESUMPTIONS): Pick<MoveRequest, 'fields' | 'effects'> {
  if (to === 'in-review')
    return { fields: { verdict: 'pending' }, effects: [startClock(id, 'in-review'), stopClock(id, 'review-overdue')] };
  if (to === 'rejected')
    return {
      fields: { verdict: to },
      effects: [{ do: 'write', path: paths.stamp(id, 'resumed'), text: `${round}\n` }],
    };
  const effects = to === 'in-progress' ? [startClock(id, 'started')] : [];
  return { fields: { verdict: 'pending', 'duration-bounce-count': '0' }, effects };
}

/** Returns an escalated ticket to where it was. Its branch, ticks, proof and reviews are untouched. */
export function resume(ledger: WritableLedger, query: string): Promise<TicketFile> {
  return withLedgerLock(ledger, () => {
    const catalog = new Catalog(ledger);
    const ticket = catalog.open(query, ['escalated']);
    const to = resumesTo(catalog, ticket);
    return moveTicket(ledger, ticket, { to, ...resumption(ticket, to), log: `resume ticket=${ticket.id} -> ${to}` });
  });
}
