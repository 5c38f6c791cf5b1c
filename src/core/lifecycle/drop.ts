/** Retires an open ticket, and brings one back. Nothing is deleted either way. */
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { OPEN_STATES } from '../../ledger/model/vocabulary';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { startClock, stopClock } from '../../ledger/records/clock';
import { commitEffects, type Effect } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { logged } from '../../ledger/store/move';
import { setFields } from '../../ledger/text/frontmatter-edit';
import { formatJson } from '../../ledger/text/json';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { type Dropped, findDropped } from '../../ledger/tickets/dropped';
import { type Ticket, ticketFile, type TicketFile } from '../../ledger/tickets/ticket';
import { describeError } from '../../system/errors';
import { startBranch } from '../git/checkouts/start-branch';
import type { StepReport } from '../git/files/step-report';
import { dependenciesOf } from '../tickets/dependencies';
import { refuseUnless } from '../tickets/gate-check';
import { duplicateId } from '../tickets/problems';
import { slotHolders } from '../tickets/slot';
import { archiveEffects } from './revise';

export const dependantsOf = (catalog: Catalog, { path }: TicketFile): string[] =>
  [...catalog.tickets(OPEN_STATES)]
    .filter((other) => dependenciesOf(catalog, other).some(({ files }) => files.some((file) => file.path === path)))
    .map(({ id }) => id);

export function openToDrop(catalog: Catalog, query: string): Ticket {
  const ticket = catalog.read(query, OPEN_STATES);
  if (!/^\d/.test(ticket.id))
    throw new Refusal('not-found', `${ticket.name} has no id. Rename it so that it starts with one.`);
  // Records are keyed by id alone, so they might be the other ticket's.
  refuseUnless(ticket, 'dropped', duplicateId(catalog, ticket));
  return ticket;
}

export function moveToDropped(ledger: WritableLedger, query: string, reason: string): Promise<Dropped> {
  return withLedgerLock(ledger, () => {
    const catalog = new Catalog(ledger);
    const ticket = openToDrop(catalog, query);
    const { id, name, title, state: from } = ticket;
    const { effects } = archiveEffects(ledger, id);
    const archived = effects.flatMap((effect) => (effect.do === 'rename' ? { path: effect.path, to: effect.to } : []));
    const dependants = dependantsOf(catalog, ticket);
    const record: Dropped = {
      id,
      name,
      title,
      from,
      reason: reason.trim(),
      timestamp: timestamp(),
      archived,
      dependants,
    };
    commitEffects(ledger, [
      { do: 'write', path: paths.dropRecord(id), text: formatJson(record) },
      { do: 'rename', path: ticket.path, to: `${paths.dropped}/${name}` },
      ...effects,
      stopClock(id, 'started'),
      stopClock(id, 'in-review'),
      logged(`drop ticket=${id} from=${from}`),
    ]);
    return record;
  });
}

function bringBack(ledger: WritableLedger, query: string): TicketFile {
  const record = findDropped(ledger, query);
  const source = `${paths.dropped}/${record?.name}`;
  const text = record && ledger.read(source);
  if (!record || text === undefined)
    throw new Refusal('not-found', `No dropped ticket matches "${query}". "ct2 drop --list" shows them.`);
  const { id, name, from, archived } = record;
  const catalog = new Catalog(ledger);
  const [taker] = catalog.withId(id);
  if (taker) throw new Refusal('conflict', `${taker.path} has taken the id ${id}. Give that ticket another id first.`);

  const state = from === 'in-progress' && slotHolders(catalog).length > 0 ? 'backlog' : from;
  const file = ticketFile(state, name);
  const arrival: Effect[] =
    state === from
      ? [{ do: 'rename', path: source, to: file.path }]
      : [
          { do: 'create', path: file.path, text: setFields(text, { status: state }) },
          { do: 'remove', path: source },
        ];
  commitEffects(ledger, [
    ...archived.map(({ path, to }): Effect => ({ do: 'rename', path: to, to: path })),
    ...arrival,
    ...(state === 'in-progress' ? [startClock(id, 'started')] : state === 'in-review' ? [startClock(id, state)] : []),
    { do: 'remove', path: paths.dropRecord(id) },
    logged(`undrop ticket=${id} -> ${state}`),
  ]);
  return file;
}

/** Returns a dropped ticket to where it was, with its records and parked work. If its slot is taken, it waits in the backlog. */
export async function undrop(ledger: WritableLedger, query: string): Promise<StepReport & { ticket: TicketFile }> {
  const ticket = await withLedgerLock(ledger, () => bringBack(ledger, query));
  if (ticket.state !== 'in-progress' || !ledger.exists(paths.stamp(ticket.id, 'parked')))
    return { ticket, notes: [], warnings: [] };
  return startBranch(ledger, ticket.name).then(
    (outcome) => ({ ...outcome, ticket }),
    (error) => ({
      ticket,
      notes: [],
      warnings: [`${describeError(error)} Its work stays parked until "ct2 git-start ${ticket.id}".`],
    }),
  );
}
