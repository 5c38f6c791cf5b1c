import type { Ledger } from '../../ledger/ledger';
import { paths } from '../../ledger/paths';
import { inFile, type Problem, Refusal } from '../../ledger/problem';
import { startClock, stopClock } from '../../ledger/records/clock';
import { withLedgerLock } from '../../ledger/store/lock';
import { moveTicket } from '../../ledger/store/move';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, type Ticket, type TicketFile } from '../../ledger/tickets/ticket';
import type { State } from '../../ledger/vocabulary';
import { Git } from '../../system/git';
import { comparePickupOrder, type QueueEntry, slotTaken } from '../board/card';
import { type Lesson, lessonsForWork } from '../lessons';
import { unmetDependencies } from '../tickets/dependencies';
import { duplicateId } from '../tickets/problems';

export type PickupSource = 'auto' | 'backlog' | 'rejected';

export interface Pickup {
  /** Absent when nothing was eligible. */
  picked?: { ticket: TicketFile; from: State; lessons: Lesson[] };
  /** Why tickets that would have come first did not. */
  passedOver: Problem[];
}

/** Why pickup passes over a ticket. */
export function pickupProblems(catalog: Catalog, ticket: Ticket): Problem[] {
  if (ticket.fault) return [ticket.fault];
  const { maxReviewRounds } = catalog.ledger.config;
  const message = `It has used all ${maxReviewRounds} review rounds. Revise it, or raise max_review_rounds.`;
  const capped = ticket.state === 'rejected' && ticket.round >= maxReviewRounds;
  return [
    ...(capped ? [{ code: 'round_cap', line: ticket.front.lineOf('review-round'), message }] : []),
    ...unmetDependencies(catalog, ticket),
    ...duplicateId(catalog, ticket),
  ];
}

export const queueEntry = ({ name, state, priority, sealed }: Ticket): QueueEntry => ({
  name,
  state,
  priority,
  sealed,
});

function candidates(catalog: Catalog, source: PickupSource, query: string | undefined): Ticket[] {
  const states: State[] = source === 'auto' ? ['rejected', 'backlog'] : [source];
  if (query === undefined) {
    return Array.from(catalog.tickets(states), (ticket) => ({ ticket, entry: queueEntry(ticket) }))
      .sort((a, b) => comparePickupOrder(a.entry, b.entry))
      .map(({ ticket }) => ticket);
  }
  return catalog.matching(query).some(({ state }) => states.includes(state)) ? [catalog.read(query, states)] : [];
}

/** The reference can take a held lock by mistake, so the slot is looked at again after the move. */
function yieldToRival(ledger: Ledger, before: Ticket, moved: TicketFile): void {
  const rival = new Catalog(ledger).files(['in-progress']).find(({ name }) => name !== moved.name);
  const ours = rival && readTicket(ledger, moved);
  if (!rival || !ours) return;
  const log = `put-back ticket=${ours.id} -> ${before.state}`;
  moveTicket(ledger, ours, { to: before.state, text: before.text, effects: [stopClock(ours.id, 'started')], log });
  throw slotRefusal(rival);
}

const slotRefusal = (holder: TicketFile) =>
  new Refusal('conflict', 'Only one ticket can be in progress.', [slotTaken(holder)]);

/** Fills the one slot with the first eligible ticket, or with the one named. */
export async function pickup(
  ledger: Ledger,
  { source = 'auto', query }: { source?: PickupSource; query?: string } = {},
): Promise<Pickup> {
  // Where work has no branch of its own, this is what its review is compared with.
  const startingCommit = (await new Git(ledger.workdir).resolve('HEAD')) ?? 'unborn';

  return withLedgerLock(ledger, () => {
    const catalog = new Catalog(ledger);
    const [holder] = catalog.files(['in-progress']);
    if (holder) throw slotRefusal(holder);

    const passedOver: Problem[] = [];
    for (const ticket of candidates(catalog, source, query)) {
      const problems = inFile(ticket.path, pickupProblems(catalog, ticket));
      passedOver.push(...problems);
      if (problems.length > 0) continue;
      const moved = moveTicket(ledger, ticket, {
        to: 'in-progress',
        fields: ticket.state === 'rejected' ? { 'review-round': String(ticket.round + 1) } : {},
        effects: [
          startClock(ticket.id, 'started'),
          { do: 'create', path: paths.stamp(ticket.id, 'base'), text: `${startingCommit}\n` },
        ],
        log: `pickup ticket=${ticket.id} from=${ticket.state}`,
      });
      yieldToRival(ledger, ticket, moved);
      return {
        picked: { ticket: moved, from: ticket.state, lessons: lessonsForWork(ledger, ticket.touchedFiles) },
        passedOver,
      };
    }
    return { passedOver };
  });
}
