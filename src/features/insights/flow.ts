/** How tickets move: how long they stay, how many escalate, and how many finish. */
import { isOneOf, STATES } from '../../ledger/model/vocabulary';
import type { LoggedMove } from '../../ledger/records/move-log';
import { parseTimestamp, timestamp } from '../../ledger/text/stamps';
import type { TicketFacts } from './facts';
import { median, secondsBetween } from './statistics';

const WEEK_MS = 7 * 24 * 60 * 60_000;
const WEEKS = 8;
const A_MONDAY = Date.UTC(1970, 0, 5);
/** These log where a ticket came from. */
const DESTINATIONS: Record<string, string> = { pickup: 'in-progress', revise: 'draft', drop: 'dropped' };

interface Journey {
  ticket: TicketFacts;
  arrivals: { state: string; at: number | undefined }[];
}

export function journeysOf(tickets: TicketFacts[], moves: LoggedMove[]): Journey[] {
  const journeys = new Map<string, Journey>(
    tickets.map((ticket) => [ticket.id, { ticket, arrivals: [{ state: 'draft', at: ticket.created }] }]),
  );
  for (const move of moves) {
    const state = Object.hasOwn(DESTINATIONS, move.verb) ? DESTINATIONS[move.verb]! : move.state;
    if (state === 'dropped' || isOneOf(STATES, state))
      journeys.get(move.id)?.arrivals.push({ state, at: parseTimestamp(move.timestamp) });
  }
  for (const { ticket, arrivals } of journeys.values()) {
    // Other tools log less, but a ticket's own fields tell of its sealing and of its last move.
    if (ticket.sealed && arrivals[1]?.state !== 'backlog')
      arrivals.splice(1, 0, { state: 'backlog', at: ticket.sealed });
    if (arrivals.at(-1)!.state !== ticket.state) arrivals.push({ state: ticket.state, at: ticket.updated });
  }
  return [...journeys.values()];
}

/** Only stays that have ended count, and a ticket's stays in one state are added up. */
export const timeInStates = (journeys: Journey[]) =>
  STATES.filter((state) => state !== 'done').map((state) => {
    const totals = journeys.flatMap(({ arrivals }) => {
      const stays = arrivals.flatMap((arrival, index) =>
        arrival.state === state ? (secondsBetween(arrival.at, arrivals[index + 1]?.at) ?? []) : [],
      );
      return stays.length > 0 ? stays.reduce((sum, stay) => sum + stay) : [];
    });
    return { state, tickets: totals.length, median_seconds: median(totals) };
  });

export function escalationsIn(journeys: Journey[]) {
  const reaching = (isWanted: (state: string) => boolean) =>
    journeys.filter(({ arrivals }) => arrivals.some(({ state }) => isWanted(state))).length;
  return {
    count: reaching((state) => state === 'escalated'),
    of: reaching((state) => !['draft', 'backlog', 'dropped'].includes(state)),
  };
}

/** The last weeks, each from its Monday in UTC. */
export function throughputOf(journeys: Journey[], now: number) {
  const weekOf = (time: number) => Math.floor((time - A_MONDAY) / WEEK_MS);
  const finished = journeys.flatMap(({ ticket, arrivals }) => (ticket.done ? weekOf(arrivals.at(-1)!.at ?? NaN) : []));
  return Array.from({ length: WEEKS }, (_, index) => weekOf(now) - WEEKS + 1 + index).map((week) => ({
    week: timestamp(A_MONDAY + week * WEEK_MS).slice(0, 10),
    done: finished.filter((each) => each === week).length,
  }));
}
