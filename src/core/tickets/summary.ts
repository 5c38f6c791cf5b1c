import { idOf, paths } from '../../ledger/model/paths';
import { type Priority, type State, STATES } from '../../ledger/model/vocabulary';
import type { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, type Ticket, ticketFile } from '../../ledger/tickets/ticket';
import { type Digest, digestOf, digestsIn } from './digests';
import { ticketProblems } from './problems';

/** A ticket as programs get it. Its keys are in order, so that a long list needs no sorting of them. */
export interface TicketSummary {
  criteria: { checked: number; total: number };
  id: string;
  path: string;
  priority: Priority;
  problems: { code: string; line: number; message: string }[];
  state: State;
  title: string;
}

function summaryOf(state: State, folder: string, digest: Digest): TicketSummary {
  const [name, title, priority, total, checked, problems] = [
    digest[0],
    digest[2],
    digest[3],
    digest[5],
    digest[6],
    digest[7],
  ];
  return { criteria: { checked, total }, id: idOf(name), path: `${folder}/${name}`, priority, problems, state, title };
}

export function summarise(catalog: Catalog, ticket: Ticket): TicketSummary {
  const problems = ticketProblems(catalog, ticket).map(({ code, line, message }) => ({ code, line, message }));
  return { ...summaryOf(ticket.state, paths.state(ticket.state), digestOf(ticket)), problems };
}

/** Every ticket, by state and then by id. */
export function summariseAll(catalog: Catalog): TicketSummary[] {
  const all = STATES.flatMap((state) => {
    const folder = paths.state(state);
    return digestsIn(catalog, state).map((digest) => summaryOf(state, folder, digest));
  });
  const [seen, repeated] = [new Set<string>(), new Set<string>()];
  for (const { id } of all) (seen.has(id) ? repeated : seen).add(id);
  if (repeated.size === 0) return all;
  return all.map((summary) => {
    const { id, state, path } = summary;
    const ticket =
      repeated.has(id) && readTicket(catalog.ledger, ticketFile(state, path.slice(paths.state(state).length + 1)));
    return ticket ? summarise(catalog, ticket) : summary;
  });
}
