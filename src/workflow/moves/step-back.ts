import type { Ledger } from '../../ledger/ledger';
import { paths } from '../../ledger/paths';
import { Refusal } from '../../ledger/problem';
import { stopClock } from '../../ledger/records/clock';
import { withLedgerLock } from '../../ledger/store/lock';
import type { Effect } from '../../ledger/store/journal';
import { moveTicket } from '../../ledger/store/move';
import { asProse } from '../../ledger/text/body';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket, TicketFile } from '../../ledger/tickets/ticket';
import { escalation, notice } from './notices';

/** Frees the slot. The branch, the ticks and the counters stay. */
export function putBack(ledger: Ledger, query: string): Promise<TicketFile> {
  return withLedgerLock(ledger, () => {
    const ticket = openTicket(ledger, query, ['in-progress']);
    const log = `put-back ticket=${ticket.id} -> backlog`;
    return moveTicket(ledger, ticket, { to: 'backlog', effects: [stopClock(ticket.id, 'started')], log });
  });
}

export const afterRejection = (ledger: Ledger, ticket: Ticket): 'rejected' | 'escalated' =>
  ticket.round + 1 >= ledger.config.maxReviewRounds ? 'escalated' : 'rejected';

/** What every way out of review clears. */
export const endOfReview = ({ id, round }: Ticket): Effect[] => [
  stopClock(id, 'in-review'),
  { do: 'remove', path: paths.doneGateStamp(id, round) },
];

/** Ends a review that cannot end by itself. It spends the round, as a rejection does. */
export function sendBack(ledger: Ledger, query: string, reason: string): Promise<TicketFile> {
  if (reason.trim() === '')
    throw new Refusal('usage', 'Give a --reason, so that whoever picks the ticket up knows what to do.');
  return withLedgerLock(ledger, () => {
    const ticket = openTicket(ledger, query, ['in-review']);
    const to = afterRejection(ledger, ticket);
    const [from, subject, body] = ['ct2-send-back', `Sent back in round ${ticket.round}`, asProse(reason)];
    const message =
      to === 'escalated'
        ? escalation(ticket, from, `${subject}, the last one`, body)
        : notice(ticket, { from, to: 'ct2-forge', type: 'clarification', subject, body });
    const log = `send-back ticket=${ticket.id} -> ${to}`;
    return moveTicket(ledger, ticket, { to, fields: { verdict: to }, effects: [message, ...endOfReview(ticket)], log });
  });
}
