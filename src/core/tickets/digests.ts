/** What listing and queueing need of each ticket. In a large folder, a file that has not changed is not read again. */
import { paths } from '../../ledger/model/paths';
import type { Problem } from '../../ledger/model/problem';
import type { Priority, State } from '../../ledger/model/vocabulary';
import { LARGE_FOLDER, readCache, versionOf, writeCache } from '../../ledger/reader/cache';
import { parseObject } from '../../ledger/text/json';
import type { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, type Ticket, ticketFile } from '../../ledger/tickets/ticket';
import { comparePickupOrder, type QueueEntry } from './pickup-order';
import { fileProblems } from './problems';

/** A row, since ten thousand of them are parsed for one command. */
export type Digest = [
  name: string,
  version: number,
  title: string,
  priority: Priority,
  sealed: string,
  total: number,
  checked: number,
  problems: Pick<Problem, 'code' | 'line' | 'message'>[],
  order?: string | null,
];

/** Writing the cache costs more than reading a few files again. */
const WORTH_SAVING = 20;

export function digestOf(ticket: Ticket, version = 0): Digest {
  const { name, title, priority, sealed, progress } = ticket;
  const problems = fileProblems(ticket).map(({ code, line, message }) => ({ code, line, message }));
  return [name, version, title, priority, sealed, progress.total, progress.checked, problems, ticket.order];
}

/** In the order of their ids. */
export function digestsIn(catalog: Catalog, state: State): Digest[] {
  const { ledger } = catalog;
  const names = catalog.names(state);
  const isLarge = names.length >= LARGE_FOLDER;
  const saved = isLarge ? parseObject(readCache(ledger.project, `${state}.json`))?.digests : undefined;
  const known = new Map<string, Digest>();
  for (const row of Array.isArray(saved) ? saved : [])
    if (Array.isArray(row)) known.set(row[0] as string, row as Digest);

  const [folder, now] = [ledger.absolute(paths.state(state)), Date.now()];
  const digests: Digest[] = [];
  let learned = 0;
  for (const name of names) {
    const version = isLarge ? versionOf(`${folder}/${name}`, now) : undefined;
    const digest = known.get(name);
    if (digest && digest[1] === version) digests.push(digest);
    else {
      const ticket = readTicket(ledger, ticketFile(state, name));
      // One that could not be read may be readable next time.
      if (ticket) digests.push(digestOf(ticket, ticket.text === '' ? 0 : version));
      if (version) learned++;
    }
  }
  if (learned >= WORTH_SAVING) writeCache(ledger.project, `${state}.json`, JSON.stringify({ digests }));
  return digests;
}

/** In pickup order, but for the tickets that pickup passes over. */
export const queueEntries = (catalog: Catalog, states: State[]): QueueEntry[] =>
  states
    .flatMap((state) =>
      digestsIn(catalog, state).map((digest) => ({
        name: digest[0],
        state,
        priority: digest[3],
        sealed: digest[4],
        order: digest[8] ?? undefined,
      })),
    )
    .sort(comparePickupOrder);
