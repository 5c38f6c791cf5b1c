/** Chooses what a run does next. Nothing here reads or runs anything. */

import { sharedEntries } from '../core/tickets/touched-files';
import type { State } from '../ledger/model/vocabulary';

export interface Action {
  kind: 'build' | 'review' | 'land';
  id: string;
}

/** As much of a ticket as scheduling needs. */
export interface Standing {
  id: string;
  state: State;
  files: string[];
  dependencies: string[];
  /** It is this run's to move on. Any other ticket is only in the way. */
  isWanted: boolean;
  /** Why it cannot be moved on now, such as a question that is open or a person who has it. */
  obstacle?: string;
  /** Another process is at work on it. */
  isTaken?: boolean;
  /** In review: a review that this run gives is missing, or both are in and not yet settled. */
  needsReview?: boolean;
  /** Done, and not landed: the unlanded ticket that it was built on, and that does not land with it. */
  standsOn?: string;
}

export interface Rules {
  /** How many tickets are built at once. At 1, one thing is done at a time, and there is one slot. */
  width: number;
  builds: boolean;
  lands: boolean;
}

export interface Schedule {
  start: Action[];
  /** By id, why a wanted ticket is left as it is. */
  waiting: Map<string, string>;
}

const isBuildable = ({ state }: Standing): boolean => ['in-progress', 'rejected', 'backlog'].includes(state);
export const overlaps = (a: Pick<Standing, 'files'>, b: Pick<Standing, 'files'>): boolean =>
  sharedEntries(a.files, b.files).length > 0;

/** `tickets` are in the order in which they would be taken. Of done tickets, only those that have not landed are given. */
export function nextActions(tickets: Standing[], running: Action[], { width, builds, lands }: Rules): Schedule {
  const { start, waiting }: Schedule = { start: [], waiting: new Map() };
  const actions = () => [...running, ...start];
  const isActive = ({ id }: Standing) => actions().some((action) => action.id === id);
  const isOurs = (ticket: Standing) => ticket.isWanted && !ticket.obstacle;
  const hasRoom = (kind: Action['kind']) =>
    width === 1
      ? actions().length === 0
      : actions().filter((action) => action.kind === kind).length < (kind === 'land' ? 1 : width);
  const free = tickets.filter((ticket) => isOurs(ticket) && !ticket.isTaken && !isActive(ticket));
  for (const { id, isWanted, obstacle } of tickets) if (isWanted && obstacle) waiting.set(id, obstacle);

  for (const { id, standsOn } of free.filter(({ state }) => lands && state === 'done'))
    if (standsOn)
      waiting.set(id, `${id} is built on ${standsOn}, which has not landed. Run "ct2 land ${standsOn}" first.`);
    else if (hasRoom('land')) start.push({ kind: 'land', id });

  for (const { id } of free.filter(({ state, needsReview }) => state === 'in-review' && needsReview))
    if (hasRoom('review')) start.push({ kind: 'review', id });

  const willLand = (ticket: Standing) => lands && ticket.state === 'done' && isOurs(ticket) && !ticket.standsOn;
  /** Its files are spoken for from its pickup until it has landed, or until this run has no more to do with it. */
  const holdsFiles = (other: Standing, ticket: Standing) =>
    isActive(other) ||
    (ticket.state !== 'in-progress' &&
      (other.state === 'in-progress' ||
        willLand(other) ||
        (other.state === 'in-review' && isOurs(other) && Boolean(other.needsReview))));

  function whyNot(ticket: Standing): string | undefined {
    const others = tickets.filter((other) => other !== ticket);
    if (width === 1) {
      const holder = ticket.state !== 'in-progress' && others.find(({ state }) => state === 'in-progress');
      return holder ? `${holder.id} is in progress.` : undefined;
    }
    const landing = others.find((other) => ticket.dependencies.includes(other.id) && willLand(other));
    if (landing) return `It waits for ${landing.id} to land.`;
    const rival = others.find((other) => holdsFiles(other, ticket) && overlaps(ticket, other));
    return rival && `It waits for ${rival.id}, which touches the same files.`;
  }

  const buildable = builds ? free.filter(isBuildable) : [];
  const isBegun = ({ state }: Standing) => Number(state === 'in-progress');
  for (const ticket of buildable.toSorted((a, b) => isBegun(b) - isBegun(a))) {
    const why = whyNot(ticket);
    if (why) waiting.set(ticket.id, why);
    else if (hasRoom('build')) start.push({ kind: 'build', id: ticket.id });
  }
  return { start, waiting };
}
