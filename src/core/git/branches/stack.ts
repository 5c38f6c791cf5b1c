/** A ticket whose dependency is done and not landed is built on that approved commit. It can stand on one only. */
import type { Problem } from '../../../ledger/model/problem';
import type { Ledger } from '../../../ledger/reader/ledger';
import { stackRecord } from '../../../ledger/records/checkout-records';
import { readSubmission } from '../../../ledger/records/submission';
import type { Catalog } from '../../../ledger/tickets/catalog';
import { readTicket, type Ticket } from '../../../ledger/tickets/ticket';
import { dependenciesOf } from '../../tickets/dependencies';

export interface StackParent {
  id: string;
  round: number;
  branch: string;
  /** As approved, or as refreshed since. */
  commit: string;
  start?: string;
}

/** The ticket that this one's branch was cut from. It may have landed since. */
export function stackParentOf(ledger: Ledger, id: string): StackParent | undefined {
  const parent = stackRecord.read(ledger, id);
  return parent && { ...parent, commit: readSubmission(ledger, parent.id, parent.round)?.head ?? parent.commit };
}

/** The ids of all that a ticket stands on, nearest first. */
export function stackBelow(ledger: Ledger, id: string): string[] {
  const ids = new Set([id]);
  for (const each of ids) ids.add(stackRecord.read(ledger, each)?.id ?? id);
  return [...ids].slice(1);
}

export const doneDependencies = (catalog: Catalog, ticket: Ticket): Ticket[] =>
  [...new Map(dependenciesOf(catalog, ticket).flatMap(({ files }) => files.map((file) => [file.path, file]))).values()]
    .filter(({ state }) => state === 'done')
    .flatMap((file) => readTicket(catalog.ledger, file) ?? []);

/** Leaves out those that another of them already stands on. */
export function topsOf(ledger: Ledger, tickets: Ticket[]): Ticket[] {
  const covered = new Set(tickets.flatMap(({ id }) => stackBelow(ledger, id)));
  return tickets.filter(({ id }) => !covered.has(id));
}

/** A ticket that has its branch already has chosen its stack parent, and waits for nothing. */
export function waitForLandings(ledger: Ledger, ticket: Ticket, unlanded: Ticket[]): Problem[] {
  const ids = ticket.branch ? [] : topsOf(ledger, unlanded).map(({ id }) => id);
  if (ids.length < 2) return [];
  const message = `Waits for ${ids.join(' and ')}: they are done but not landed, and a branch can start from only one. Run "ct2 land ${ids[0]}".`;
  return [{ code: 'depends_on_unlanded', line: ticket.front.lineOf('depends-on'), message }];
}
