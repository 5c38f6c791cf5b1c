/** Work that is easily forgotten: deleted, done and not landed, parked outside a ticket, or waiting for a ticket that was dropped. */
import { type KnownLandings, landingOf } from '../../core/git/branches/landings';
import { holdingDoubts } from '../../core/reviews/doubts';
import { dependencyFaults, DROPPED_DEPENDENCY } from '../../core/tickets/dependencies';
import { fixerOf } from '../../core/tickets/follow-ups';
import { describeDoubt } from '../../core/verify/trials/doubts';
import { describeMissing, missingRecords } from '../../ledger/backup/missing';
import { baseName } from '../../ledger/model/paths';
import { compareIds } from '../../ledger/model/vocabulary';
import { landFailureRecord, LOOSE, parkedRecord, stampedWith } from '../../ledger/records/checkout-records';
import { liveRun, runMarkOf } from '../../ledger/records/running';
import { listSome } from '../../ledger/text/lines';
import type { Catalog } from '../../ledger/tickets/catalog';
import { listDropped } from '../../ledger/tickets/dropped';
import { readTicket, type Ticket } from '../../ledger/tickets/ticket';
import { isInRun } from '../goals/goals';
import type { Need, Remedy } from './needs-you';

const about = ({ id, title, path }: Ticket) => ({ title: `${id} ${title}`, path, ticket: id });

const ticketsWith = (catalog: Catalog, ids: string[]): Ticket[] =>
  [...new Set(ids)]
    .sort(compareIds)
    .flatMap((id) => catalog.withId(id).flatMap((file) => readTicket(catalog.ledger, file) ?? []));

function unlanded(catalog: Catalog, known: KnownLandings | undefined): Need[] {
  const ids = [...stampedWith(catalog.ledger, 'unlanded'), ...(known?.keys() ?? [])];
  return ticketsWith(catalog, ids).flatMap((ticket): Need[] => {
    const landing = landingOf(catalog.ledger, ticket.id, known);
    if (ticket.state !== 'done' || landing === 'landed') return [];
    const isInQueue =
      liveRun(catalog.ledger)?.land && !runMarkOf(catalog.ledger, ticket)?.reason && isInRun(catalog.ledger, ticket.id);
    if (isInQueue) return [];
    const [doubts, failure] = [
      holdingDoubts(catalog.ledger, ticket),
      landFailureRecord.read(catalog.ledger, ticket.id),
    ];
    const row = (detail: string, remedy: Remedy): Need[] => [{ ...about(ticket), kind: 'unlanded', detail, remedy }];
    if (landing === 'not-landed' && !failure?.needs_follow_up)
      return doubts.length > 0
        ? row(`Not landed, until a doubt is accepted. ${doubts.map(describeDoubt).join(' ')}`, 'accept')
        : row(failure ? `Not landed: ${failure.reason}` : 'Not landed', 'land');
    // Its follow-up has a row of its own whenever that needs a person.
    const fixer = fixerOf(catalog, ticket.id);
    if (fixer && fixer.state !== 'draft') return [];
    const cause = landing === 'conflicting' ? 'it conflicts with the base branch' : failure!.reason.replace(/\.$/, '');
    return row(`Not landed: ${cause}${fixer ? `. ${fixer.id} is to land it` : ''}`, 'follow-up');
  });
}

const stranded = (catalog: Catalog): Need[] =>
  ticketsWith(
    catalog,
    listDropped(catalog.ledger).flatMap(({ dependants }) => dependants),
  ).flatMap((ticket): Need[] => {
    const fault = dependencyFaults(catalog, ticket).find(({ code }) => code === DROPPED_DEPENDENCY);
    return fault && ticket.state !== 'done'
      ? [{ ...about(ticket), kind: 'dropped-dependency', detail: fault.message, remedy: 'undrop' }]
      : [];
  });

function parked({ ledger }: Catalog): Need[] {
  const files = parkedRecord.read(ledger, LOOSE)?.files;
  const path = parkedRecord.pathOf(LOOSE);
  return files ? [{ kind: 'parked', title: 'Parked changes', detail: listSome(files), remedy: 'unpark', path }] : [];
}

function deleted({ ledger }: Catalog): Need[] {
  const files = missingRecords(ledger);
  if (files.length === 0) return [];
  const title = files.length === 1 ? `Deleted: ${baseName(files[0]!)}` : `${files.length} deleted files`;
  const detail = `${describeMissing(files)} The backup in the git folder is kept until you restore or forget it.`;
  return [{ kind: 'deleted', title, detail, remedy: 'restore-or-forget', path: files[0]! }];
}

export const looseEnds = (catalog: Catalog, known?: KnownLandings): Need[] => [
  ...deleted(catalog),
  ...stranded(catalog),
  ...unlanded(catalog, known),
  ...parked(catalog),
];
