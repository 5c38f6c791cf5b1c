/** Forge and a lens, each on its own, as policies of the one scheduler. */

import { checkDurations } from '../../core/lifecycle/breakers';
import { inGoal, openGoal } from '../../features/goals/goals';
import type { Vendor } from '../../ledger/config/agent-settings';
import { idOf } from '../../ledger/model/paths';
import type { Side } from '../../ledger/model/vocabulary';
import { clearRunMark, ownerOf } from '../../ledger/records/running';
import { openTicket } from '../../ledger/tickets/catalog';
import type { RunContext } from '../../runtime/run-context';
import { nextActions } from '../../runtime/scheduler';
import { type BuildOutcome, type ForgeOptions, forgeTicket } from '../build/ticket';
import { describeReviewed, type Reviewed } from '../review/review';
import { assertReviewed, buildTicket, reviewAs } from './actions';
import { drive } from './drive';
import { unbegunTickets, widthOf } from './readiness';
import { surveyTickets } from './survey';

/** Carries one ticket as far as it goes, and leaves it there. Undefined when there is nothing to do. */
export async function forgeOnce(
  context: RunContext,
  options: ForgeOptions & { ticket?: string },
): Promise<BuildOutcome | undefined> {
  const { ledger } = context;
  await context.cleanUp();
  const named =
    options.ticket === undefined
      ? undefined
      : openTicket(ledger, options.ticket, ['backlog', 'rejected', 'in-progress']);
  await checkDurations(ledger, (id) => id === named?.id || ownerOf(ledger, id) !== 'person');
  const rules = { width: 1, builds: true, lands: false };
  const outlook = { isWanted: inGoal(ledger, context.options.goal), holdOn: () => undefined, isHandedOver: () => true };
  const tickets = named ? [] : await surveyTickets(ledger, { ...outlook, sides: [], rules, running: [] });
  // If another process has it, the attempt says which.
  const { start, waiting } = nextActions(
    tickets.map((each) => ({ ...each, isTaken: false })),
    [],
    rules,
  );
  const id = named?.id ?? start[0]?.id;
  for (const [other, why] of waiting)
    if (!id || !tickets.some(({ state }) => state === 'in-progress')) context.say(`${other} waits. ${why}`);
  if (!id) return undefined;
  clearRunMark(ledger, id);
  return forgeTicket(context, openTicket(ledger, named?.name ?? id, ['backlog', 'rejected', 'in-progress']), options);
}

/** Builds ticket after ticket. With a goal it ends once none is left to build or in review; without one, it keeps watch. */
export async function forgeAll(context: RunContext, options: ForgeOptions): Promise<BuildOutcome[]> {
  const { goal } = context.options;
  const outcomes = new Map<string, BuildOutcome>();
  const unbegun = await unbegunTickets(context.ledger);
  let isWaiting = false;
  const onBuilt = (outcome: BuildOutcome) => {
    isWaiting = false;
    outcomes.set(idOf(outcome.ticket), outcome);
    context.say(`${outcome.ticket}: ${outcome.state}. ${outcome.evidence}`);
  };
  const { halt } = await drive(context, {
    wanted: (ledger) => (goal && openGoal(ledger, goal).status !== 'open' ? undefined : inGoal(ledger, goal)),
    width: widthOf(),
    isHandedOver: ({ id }) => unbegun.includes(id),
    build: (action, ticket) => buildTicket(action, ticket, { ...options, onBuilt }),
    waits(_, { tickets }) {
      const mayReturn = tickets.some(({ state, isWanted }) => isWanted && state === 'in-review');
      if (goal && !mayReturn) return false;
      if (!isWaiting) context.say(mayReturn ? 'Waiting for reviews, or for a ticket.' : 'Waiting for a ticket.');
      return (isWaiting = true);
    },
  });
  // It stopped before any ticket was tried, as when no agent is installed.
  if (halt?.options.isGeneral && ![...outcomes.values()].some(({ isGeneral }) => isGeneral)) throw halt;
  return [...outcomes.values()];
}

export interface LensOptions {
  ticket?: string;
  agent?: Vendor;
  /** Keep watch for more. */
  watch?: boolean;
}

/** The lack of this side's review is the only queue, so a restart repeats nothing. */
export async function runLens(context: RunContext, side: Side, options: LensOptions): Promise<Reviewed[]> {
  const all: Reviewed[] = [];
  const named = options.ticket === undefined ? undefined : openTicket(context.ledger, options.ticket, ['in-review']);
  const { halt } = await drive(context, {
    wanted: () => (id) => (named?.id ?? id) === id,
    sides: [side],
    insists: !options.watch,
    async review(action, ticket) {
      const reviews = await reviewAs(action, ticket, [side], options.agent);
      const told = reviews.filter(({ isOvertaken }) => !isOvertaken || !options.watch);
      all.push(...told);
      if (options.watch) told.forEach((reviewed) => context.say(describeReviewed(reviewed)));
      assertReviewed(reviews);
    },
    onHalt(_context, _id, { message }) {
      if (!all.some(({ blocked }) => blocked === message)) context.warn(message);
    },
    waits: options.watch ? () => true : undefined,
  });
  if (halt && !all.some(({ isGeneral }) => isGeneral)) throw halt;
  return all;
}
