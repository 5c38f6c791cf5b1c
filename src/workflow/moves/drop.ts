/** Retires an open ticket, and brings one back. Nothing is deleted either way. */
import type { Ledger } from '../../ledger/ledger';
import { paths } from '../../ledger/paths';
import { Refusal } from '../../ledger/problem';
import { startClock, stopClock } from '../../ledger/records/clock';
import { type Dropped, findDropped } from '../../ledger/records/dropped';
import { worktreeRecord } from '../../ledger/records/whereabouts';
import { commitEffects, type Effect } from '../../ledger/store/journal';
import { settle, withLedgerLock } from '../../ledger/store/lock';
import { logged } from '../../ledger/store/move';
import { setFields } from '../../ledger/text/frontmatter-edit';
import { formatJson } from '../../ledger/text/json';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { type Ticket, ticketFile, type TicketFile } from '../../ledger/tickets/ticket';
import { OPEN_STATES } from '../../ledger/vocabulary';
import { describeError } from '../../system/errors';
import { addTo, type Delivery } from '../delivery/branches';
import { startBranch } from '../delivery/start';
import { refuseUnless } from '../gates/check';
import { stopAgents } from '../step-guard/stop-agents';
import { dependenciesOf } from '../tickets/dependencies';
import { duplicateId } from '../tickets/problems';
import { handBack, isQuickFix } from './hand-back';
import { archiveEffects } from './revise';
import { setWorkAside } from './step-back';

export const dependantsOf = (catalog: Catalog, { path }: TicketFile): string[] =>
  [...catalog.tickets(OPEN_STATES)]
    .filter((other) => dependenciesOf(catalog, other).some(({ files }) => files.some((file) => file.path === path)))
    .map(({ id }) => id);

function openToDrop(catalog: Catalog, query: string): Ticket {
  const ticket = catalog.read(query, OPEN_STATES);
  if (!/^\d/.test(ticket.id))
    throw new Refusal('not-found', `${ticket.name} has no id. Rename it so that it starts with one.`);
  // Records are keyed by id alone, so they might be the other ticket's.
  refuseUnless(ticket, 'dropped', duplicateId(catalog, ticket));
  return ticket;
}

export async function drop(ledger: Ledger, query: string, reason: string): Promise<Dropped & Delivery> {
  if (reason.trim() === '') throw new Refusal('usage', 'Give a --reason, so that whoever finds the ticket knows why.');
  await settle(ledger);
  const seen = openToDrop(new Catalog(ledger), query);
  const isQuick = isQuickFix(ledger, seen);
  const keep = isQuick ? "user's" : undefined;
  const notes =
    seen.state === 'in-progress' ? await setWorkAside(ledger, seen, { keep }) : await stopAgents(ledger, seen.id);
  const worktree = worktreeRecord.read(ledger, seen.id);
  if (worktree) notes.push(`Its worktree ${worktree.root} is kept until "ct2 worktree ${seen.id} --remove".`);

  const dropped = await withLedgerLock(ledger, () => {
    const catalog = new Catalog(ledger);
    const ticket = openToDrop(catalog, seen.name);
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
    return { ...record, notes, warnings: [] };
  });
  return isQuick ? addTo(dropped, await handBack(ledger, seen)) : dropped;
}

function bringBack(ledger: Ledger, query: string): TicketFile {
  const record = findDropped(ledger, query);
  const source = `${paths.dropped}/${record?.name}`;
  const text = record && ledger.read(source);
  if (!record || text === undefined)
    throw new Refusal('not-found', `No dropped ticket matches "${query}". "ct2 drop --list" shows them.`);
  const { id, name, from, archived } = record;
  const catalog = new Catalog(ledger);
  const [taker] = catalog.withId(id);
  if (taker) throw new Refusal('conflict', `${taker.path} has taken the id ${id}. Give that ticket another id first.`);

  const state = from === 'in-progress' && catalog.names(from).length > 0 ? 'backlog' : from;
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
export async function undrop(ledger: Ledger, query: string): Promise<Delivery & { ticket: TicketFile }> {
  const ticket = await withLedgerLock(ledger, () => bringBack(ledger, query));
  if (ticket.state !== 'in-progress' || !ledger.exists(paths.stamp(ticket.id, 'parked')))
    return { ticket, notes: [], warnings: [] };
  return startBranch(ledger, ticket.name).then(
    (delivery) => ({ ...delivery, ticket }),
    (error) => ({
      ticket,
      notes: [],
      warnings: [`${describeError(error)} Its work stays parked until "ct2 git-start ${ticket.id}".`],
    }),
  );
}
