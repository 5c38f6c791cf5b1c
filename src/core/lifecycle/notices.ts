import { composeMessage, type Letter } from '../../ledger/records/message';
import type { Effect } from '../../ledger/store/journal';
import type { Ticket } from '../../ledger/tickets/ticket';

/** A message that is sent as part of a move, so that a crash cannot separate the two. */
export const notice = (ticket: Ticket, letter: Omit<Letter, 'ticket'>): Effect => ({
  do: 'create',
  ...composeMessage({ ...letter, ticket: ticket.name }),
});

/** Every way into `escalated/` tells helm. */
export const escalation = (ticket: Ticket, from: string, subject: string, facts: string): Effect =>
  notice(ticket, {
    from,
    to: 'ct2-helm',
    type: 'escalation',
    subject,
    body: `${facts}\n\n${ticket.name} is now in escalated/ and waits for a person. "ct2 resume ${ticket.id}" lets it go on, and "ct2 revise ${ticket.id}" returns it to draft.`,
  });
