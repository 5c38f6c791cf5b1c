import type { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Priority, State } from '../../ledger/vocabulary';
import { ticketProblems } from './problems';

/** A ticket as programs get it. */
export interface TicketSummary {
  id: string;
  title: string;
  state: State;
  path: string;
  priority: Priority;
  criteria: { total: number; checked: number };
  problems: { code: string; message: string; line: number }[];
}

export function summarise(catalog: Catalog, ticket: Ticket): TicketSummary {
  const { id, title, state, path, priority } = ticket;
  const problems = ticketProblems(catalog, ticket).map(({ code, message, line }) => ({ code, message, line }));
  return { id, title, state, path, priority, criteria: ticket.progress, problems };
}
