import type { Problem } from '../../ledger/model/problem';
import type { Catalog } from '../../ledger/tickets/catalog';
import { findDropped } from '../../ledger/tickets/dropped';
import { readTicket, type Ticket, type TicketFile } from '../../ledger/tickets/ticket';

export interface Dependency {
  /** As written in `depends-on`. */
  query: string;
  line: number;
  files: TicketFile[];
}

export const dependenciesOf = (catalog: Catalog, ticket: Ticket): Dependency[] =>
  ticket.dependencies.map(({ value, line }) => ({
    query: value,
    line,
    files: catalog.matching(value.replace(/^#/, '')),
  }));

export const DROPPED_DEPENDENCY = 'depends_on_dropped';

function unknown({ ledger }: Catalog, { query, line }: Dependency): Problem {
  const dropped = findDropped(ledger, query);
  if (!dropped)
    return {
      code: 'depends_on',
      line,
      message: `It depends on ${query}, and there is no such ticket. Correct the id or remove it.`,
    };
  const { id, reason } = dropped;
  const message = `It depends on ${id}, which was dropped (${reason}). Remove it from depends-on, or run "ct2 drop ${id} --undo".`;
  return { code: DROPPED_DEPENDENCY, line, message };
}

/** The ids on a way from `file` back to `origin`, if there is one. */
function wayBack(catalog: Catalog, file: TicketFile, origin: string, seen: Set<string>): string[] | undefined {
  if (file.id === origin) return [origin];
  if (file.state === 'done' || seen.has(file.path)) return undefined;
  seen.add(file.path);
  const ticket = readTicket(catalog.ledger, file);
  for (const next of ticket ? dependenciesOf(catalog, ticket).flatMap(({ files }) => files) : []) {
    const way = wayBack(catalog, next, origin, seen);
    if (way) return [file.id, ...way];
  }
  return undefined;
}

/** Unknown ids and cycles, either of which would make the ticket wait for ever. */
export function dependencyFaults(catalog: Catalog, ticket: Ticket): Problem[] {
  return dependenciesOf(catalog, ticket).flatMap((dependency) => {
    const [file] = dependency.files;
    if (!file) return unknown(catalog, dependency);
    const cycle = wayBack(catalog, file, ticket.id, new Set());
    if (!cycle) return [];
    const message = `These tickets would wait for each other: ${[ticket.id, ...cycle].join(' → ')}. Remove one dependency.`;
    return { code: 'depends_on', line: dependency.line, message };
  });
}

export function unmetDependencies(catalog: Catalog, ticket: Ticket): Problem[] {
  return dependenciesOf(catalog, ticket).flatMap((dependency) => {
    if (dependency.files.length === 0) return unknown(catalog, dependency);
    const open = dependency.files.find(({ state }) => state !== 'done');
    return open
      ? { code: 'depends_on', line: dependency.line, message: `Waits for ${open.id} (${open.state}) to be done.` }
      : [];
  });
}
