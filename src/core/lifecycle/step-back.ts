import { paths } from '../../ledger/model/paths';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { stopClock } from '../../ledger/records/clock';
import type { Effect } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { moveTicket } from '../../ledger/store/move';
import { asProse } from '../../ledger/text/body';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket, TicketFile } from '../../ledger/tickets/ticket';
import { escalation, notice } from './notices';

/** Frees the slot. With `isCarried`, the uncommitted changes that stay in the folder are noted as the ticket's. */
export function moveToBacklog(ledger: WritableLedger, query: string, isCarried: boolean): Promise<TicketFile> {
  return withLedgerLock(ledger, () => {
    const ticket = openTicket(ledger, query, ['in-progress']);
    const carried = paths.stamp(ticket.id, 'carried');
    const effects: Effect[] = [
      stopClock(ticket.id, 'started'),
      isCarried ? { do: 'write', path: carried, text: '' } : { do: 'remove', path: carried },
    ];
    return moveTicket(ledger, ticket, { to: 'backlog', effects, log: `put-back ticket=${ticket.id} -> backlog` });
  });
}

export const afterRejection = (ledger: Ledger, ticket: Ticket): 'rejected' | 'escalated' =>
  ticket.round + 1 >= ledger.config.maxReviewRounds ? 'escalated' : 'rejected';

/** What every way out of review clears. */
export const endOfReview = ({ id, round }: Ticket): Effect[] => [
  stopClock(id, 'in-review'),
  { do: 'remove', path: paths.doneGateStamp(id, round) },
];

/** Spends the round, as a rejection does. */
export function moveToRework(ledger: WritableLedger, query: string, reason: string): Promise<TicketFile> {
  return withLedgerLock(ledger, () => {
    const ticket = openTicket(ledger, query, ['in-review']);
    const to = afterRejection(ledger, ticket);
    const [from, subject, body] = ['ct2-send-back', `Changes requested in review ${ticket.round + 1}`, asProse(reason)];
    const message =
      to === 'escalated'
        ? escalation(ticket, from, `${subject}, the last one`, body)
        : notice(ticket, { from, to: 'ct2-forge', type: 'clarification', subject, body });
    const log = `send-back ticket=${ticket.id} -> ${to}`;
    return moveTicket(ledger, ticket, { to, fields: { verdict: to }, effects: [message, ...endOfReview(ticket)], log });
  });
}
