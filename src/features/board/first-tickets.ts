import type { KnownLandings } from '../../core/git/branches/landings';
import { pickupProblems, queueOf } from '../../core/lifecycle/pickup';
import type { State } from '../../ledger/model/vocabulary';
import type { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, type Ticket } from '../../ledger/tickets/ticket';

/** The newest tickets of a state, or the first of a queue, in which those that are passed over come last. */
export function firstTickets(catalog: Catalog, state: State, most: number, landings?: KnownLandings): Ticket[] {
  if (state !== 'backlog' && state !== 'rejected')
    return catalog.newest(state, most).flatMap((file) => readTicket(catalog.ledger, file) ?? []);
  const [ready, waiting]: [Ticket[], Ticket[]] = [[], []];
  for (const ticket of queueOf(catalog, [state])) {
    (pickupProblems(catalog, ticket, landings).length > 0 ? waiting : ready).push(ticket);
    if (ready.length >= most) break;
  }
  return [...ready, ...waiting].slice(0, most);
}
