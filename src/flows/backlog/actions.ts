/** The three things that a run does to a ticket. Each halts unless the ticket moves on. */

import { conclude } from '../../app/conclude-review';
import { mendedBy } from '../../core/git/checkouts/merge';
import { sealedFollowUp } from '../../core/landing/follow-up';
import { land, MergeConflict } from '../../core/landing/land';
import { blocksOn } from '../../core/tickets/blocked-messages';
import type { Vendor } from '../../ledger/config/agent-settings';
import { Refusal } from '../../ledger/model/problem';
import { type Side, SIDES } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { recordFanout } from '../../ledger/records/telemetry';
import { listSome } from '../../ledger/text/lines';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { allSettled } from '../../runtime/agent-job';
import { Halt, reportHalt } from '../../runtime/halt';
import type { RunContext } from '../../runtime/run-context';
import { TicketLease } from '../../runtime/ticket-lease';
import { setAside } from '../build/set-aside';
import { type BuildOutcome, type ForgeOptions, forgeTicket } from '../build/ticket';
import { describeReviewed, lacksReview, lensAgent, type Reviewed, reviewTicket } from '../review/review';

/** A follow-up that conflicts in its turn gets one of its own. After that, a person has to look. */
const MOST_FOLLOW_UPS = 2;

/** Somebody else got there first. Nothing is wrong, and the run looks again. */
export const overtaken = (message: string): Refusal => new Refusal('busy', message);

export async function buildTicket(
  context: RunContext,
  ticket: Ticket,
  options: ForgeOptions & { onBuilt?: (outcome: BuildOutcome) => void },
): Promise<void> {
  const outcome = await forgeTicket(context, ticket, options);
  const { state, evidence, isGeneral } = outcome;
  if (outcome.isOvertaken) throw overtaken(evidence);
  options.onBuilt?.(outcome);
  if (state === 'review_pending') return;
  if (!isGeneral) await setAside(context, outcome);
  throw new Halt(state, evidence, { isGeneral });
}

/** Gives the missing reviews of these sides at once, and settles the round if both are in. */
export async function reviewAs(
  context: RunContext,
  ticket: Ticket,
  wanted: readonly Side[],
  use?: Vendor,
): Promise<Reviewed[]> {
  const { ledger } = context;
  const sides = wanted.filter((side) => lacksReview(ledger, ticket, side));
  const agents = sides.map((side) => lensAgent(context, side, use));
  const started = Date.now();
  let agentMs = 0;
  const reviews = await allSettled(
    sides.map((side, at) =>
      reviewTicket(context, ticket, side, agents[at]!).finally(() => (agentMs += Date.now() - started)),
    ),
  );
  if (sides.length > 1) {
    const times = { wall_ms: Date.now() - started, agent_ms_total: agentMs };
    recordFanout(ledger, ticket.id, { fanout_width: sides.length, agent_count: sides.length, ...times });
  }
  // A lens that was killed after publishing left its ticket unsettled.
  if (ledger.exists(ticket.path) && !reviews.some(({ blocked }) => blocked)) {
    const { result, ...outcome } = await conclude(ledger, ticket.id, ticket.round, {});
    context.relay(outcome);
    if (sides.length === 0 && result.outcome === 'idle') throw overtaken(result.reason);
  }
  return reviews;
}

export function assertReviewed(reviews: Reviewed[]): void {
  const failed = reviews.filter(({ blocked }) => blocked);
  const own = failed.find(({ isOvertaken }) => !isOvertaken);
  if (own) throw new Halt('blocked_by_policy', own.blocked!, { isGeneral: failed.some(({ isGeneral }) => isGeneral) });
  if (failed[0]) throw overtaken(failed[0].blocked!);
}

export async function reviewByBoth(context: RunContext, ticket: Ticket): Promise<void> {
  const { ledger } = context;
  const reviews = await reviewAs(context, ticket, SIDES);
  for (const reviewed of reviews) context.say(describeReviewed({ ...reviewed, state: undefined }));
  // Otherwise nothing would tell a person that it is stuck.
  for (const { side, blocked, isGeneral, isOvertaken } of reviews)
    if (
      blocked &&
      !isGeneral &&
      !isOvertaken &&
      ledger.exists(ticket.path) &&
      lacksReview(ledger, ticket, side) &&
      blocksOn(ledger, ticket.id).length === 0
    )
      reportHalt(
        ledger,
        `lens-${side}`,
        ticket.id,
        new Halt('blocked_by_policy', blocked, { tell: `The review of ${ticket.id} failed` }),
      );
  assertReviewed(reviews);
  context.say(`${ticket.name} is in ${new Catalog(ledger).matching(ticket.name)[0]?.state}.`);
}

function followUpsBelow(ledger: Ledger, ticket: Ticket): number {
  const below = mendedBy(ticket);
  return below ? 1 + followUpsBelow(ledger, openTicket(ledger, below)) : 0;
}

/** On a conflict it makes the follow-up that resolves it, and returns that. */
export function landTicket(run: RunContext, ticket: Ticket): Promise<Ticket | undefined> {
  const context = run.with({ actor: 'run' });
  const { ledger } = context;
  return TicketLease.hold(context, { role: 'land', ticket: ticket.id }, async (lease) => {
    lease.show({ step: 'checks' });
    context.progress.onStep?.('landing');
    try {
      context.relay(await land(ledger, ticket.name, { ...lease.progress, local: true, unattended: true }));
      return undefined;
    } catch (error) {
      const isResolvable = error instanceof MergeConflict && followUpsBelow(ledger, ticket) < MOST_FOLLOW_UPS;
      if (!isResolvable) throw error;
      const followUp = await sealedFollowUp(ledger, ticket);
      context.say(
        `${ticket.id} conflicts with the base in ${listSome(error.files)}. ${followUp.id} is to resolve that.`,
      );
      return followUp;
    }
  });
}
