import { paths } from '../../ledger/model/paths';
import { inFile, type Problem, Refusal } from '../../ledger/model/problem';
import { type State, STATES } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { removeStamps } from '../../ledger/records/checkout-records';
import { startClock, stopClock } from '../../ledger/records/clock';
import { ownerRecord, type TicketOwner } from '../../ledger/records/running';
import { withLedgerLock } from '../../ledger/store/lock';
import { moveTicket } from '../../ledger/store/move';
import { formatJson } from '../../ledger/text/json';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, type Ticket, type TicketFile, ticketFile } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { type KnownLandings, landingOf, readLandings } from '../git/branches/landings';
import { doneDependencies, waitForLandings } from '../git/branches/stack';
import { type Lesson, lessonsForWork } from '../reviews/lessons';
import { unmetDependencies } from '../tickets/dependencies';
import { queueEntries } from '../tickets/digests';
import { slotTaken } from '../tickets/pickup-order';
import { duplicateId } from '../tickets/problems';
import { matchesBaseline } from '../tickets/sealing/drift';
import { slotHolders } from '../tickets/slot';
import { hasExtraRound } from './resume';

export type PickupSource = 'auto' | 'backlog' | 'rejected';

export interface PickupRequest {
  source?: PickupSource;
  /** This ticket or none. */
  query?: string;
  /** Who takes it. By default a person does. */
  owner?: TicketOwner;
}

export interface Pickup {
  /** Absent when nothing was eligible. */
  picked?: { ticket: TicketFile; from: State; lessons: Lesson[] };
  /** Why tickets that would have come first did not. */
  passedOver: Problem[];
}

/** Why pickup passes over a ticket, as far as the ledger and what is known of landings can tell. */
export function pickupProblems(catalog: Catalog, ticket: Ticket, landings?: KnownLandings): Problem[] {
  if (ticket.fault) return [ticket.fault];
  const { ledger } = catalog;
  const { maxReviewRounds } = ledger.config;
  const message = `It has used all ${maxReviewRounds} review rounds. Revise it, or raise max_review_rounds.`;
  const capped = ticket.state === 'rejected' && ticket.round >= maxReviewRounds && !hasExtraRound(ledger, ticket);
  const baseline = readBaseline(ledger, ticket.id);
  const unlanded = severalDone(catalog, ticket).filter(({ id }) => landingOf(ledger, id, landings) !== 'landed');
  return [
    ...(capped ? [{ code: 'round_cap', line: ticket.front.lineOf('review-round'), message }] : []),
    ...(baseline ? matchesBaseline(ticket, baseline).problems : []),
    ...unmetDependencies(catalog, ticket),
    ...waitForLandings(ledger, ticket, unlanded),
    ...duplicateId(catalog, ticket),
  ];
}

/** A single dependency never makes a ticket wait for a landing, so it need not be read. */
const severalDone = (catalog: Catalog, ticket: Ticket): Ticket[] =>
  ticket.dependencies.length > 1 ? doneDependencies(catalog, ticket) : [];

export const whyPassedOver = async (catalog: Catalog, ticket: Ticket): Promise<Problem[]> =>
  pickupProblems(catalog, ticket, await readLandings(catalog.ledger, severalDone(catalog, ticket)));

/** In pickup order. Each is read only when its turn comes. */
export function* queueOf(catalog: Catalog, states: State[]): Generator<Ticket> {
  for (const { state, name } of queueEntries(catalog, states)) {
    const ticket = readTicket(catalog.ledger, ticketFile(state, name));
    if (ticket) yield ticket;
  }
}

export function candidates(catalog: Catalog, source: PickupSource, query?: string): Iterable<Ticket> {
  const states: State[] = source === 'auto' ? ['rejected', 'backlog'] : [source];
  if (query === undefined) return queueOf(catalog, states);
  const isWaiting = catalog.matching(query).some(({ state }) => states.includes(state));
  return isWaiting ? [readTicket(catalog.ledger, catalog.find(query, states)) ?? []].flat() : [];
}

/** The reference can take a held lock by mistake, so the slot is looked at again after the move. */
function yieldToRival(ledger: WritableLedger, before: Ticket, moved: TicketFile): void {
  const rival = slotHolders(new Catalog(ledger)).find(({ name }) => name !== moved.name);
  const ours = rival && readTicket(ledger, moved);
  if (!rival || !ours) return;
  const log = `put-back ticket=${ours.id} -> ${before.state}`;
  moveTicket(ledger, ours, { to: before.state, text: before.text, effects: [stopClock(ours.id, 'started')], log });
  throw slotRefusal(rival);
}

const slotRefusal = (holder: TicketFile) =>
  new Refusal('conflict', 'Only one ticket can be in progress.', [slotTaken(holder)]);

function assertSlotFree(ledger: Ledger, owner: TicketOwner): void {
  const [holder] = slotHolders(new Catalog(ledger));
  if (holder && owner !== 'parallel') throw slotRefusal(holder);
}

/** Undefined if the ticket has changed since it was chosen. */
function fillSlot(
  ledger: WritableLedger,
  ticket: Ticket,
  startingCommit: string,
  owner: TicketOwner,
): Pickup['picked'] {
  assertSlotFree(ledger, owner);
  if (ledger.read(ticket.path) !== ticket.text) return undefined;
  const moved = moveTicket(ledger, ticket, {
    to: 'in-progress',
    fields: ticket.state === 'rejected' ? { 'review-round': String(ticket.round + 1) } : {},
    effects: [
      startClock(ticket.id, 'started'),
      { do: 'create', path: paths.stamp(ticket.id, 'base'), text: `${startingCommit}\n` },
      { do: 'write', path: ownerRecord.pathOf(ticket.id), text: formatJson({ owner }) },
      ...(owner === 'person' ? removeStamps(ticket.id, ['run']) : []),
    ],
    log: `pickup ticket=${ticket.id} from=${ticket.state}`,
  });
  if (owner !== 'parallel') yieldToRival(ledger, ticket, moved);
  return { ticket: moved, from: ticket.state, lessons: lessonsForWork(ledger, ticket.touchedFiles) };
}

/** Fills the one slot with the first eligible ticket, or with the one named. `vet` may refuse before it moves. */
export async function pickup(
  ledger: WritableLedger,
  request: PickupRequest = {},
  vet?: (ticket: Ticket) => Promise<void>,
): Promise<Pickup> {
  const { owner = 'person' } = request;
  // Where work has no branch of its own, this is what its review is compared with.
  const head = new Git(ledger.workdir).resolve('HEAD');
  const { catalog, queue } = await withLedgerLock(ledger, () => {
    assertSlotFree(ledger, owner);
    const catalog = new Catalog(ledger);
    // Listed under the lock, so that no ticket is seen halfway through a move.
    for (const state of STATES) catalog.count(state);
    return { catalog, queue: candidates(catalog, request.source ?? 'auto', request.query) };
  });

  const passedOver: Problem[] = [];
  for (const ticket of queue) {
    const problems = inFile(ticket.path, await whyPassedOver(catalog, ticket));
    passedOver.push(...problems);
    if (problems.length > 0) continue;
    await vet?.(ticket);
    const startingCommit = (await head) ?? 'unborn';
    const picked = await withLedgerLock(ledger, () => fillSlot(ledger, ticket, startingCommit, owner));
    return picked ? { picked, passedOver } : pickup(ledger, request, vet);
  }
  return { passedOver };
}
