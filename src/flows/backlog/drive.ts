/** Forge and both lenses, over a set of tickets, until each is done, escalated or blocked. */
import { agentFor } from '../../agents/choose';
import { conclude } from '../../app/conclude-review';
import { landingOf } from '../../core/git/branches/landings';
import { land } from '../../core/landing/land';
import { landingObstacle } from '../../core/landing/readiness';
import { checkDurations } from '../../core/lifecycle/breakers';
import { blocksOn } from '../../core/tickets/blocked-messages';
import { Refusal } from '../../ledger/model/problem';
import { SIDES } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { recordFanout } from '../../ledger/records/telemetry';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { allSettled } from '../../runtime/agent-job';
import { asHalt, Halt } from '../../runtime/halt';
import type { RunContext } from '../../runtime/run-context';
import { setAside } from '../build/loop';
import { forgeQueue } from '../build/queue';
import { type ForgeOptions, forgeTicket } from '../build/ticket';
import { describeReviewed, lacksReview, lensAgent, reviewTicket } from '../review/review';

export interface DriveOptions extends ForgeOptions {
  /** Land each ticket on the local base as soon as it is done. */
  land?: boolean;
  /** Asked before each move, so that the set can change and the run can be paused. Undefined ends it. */
  wanted: () => ((id: string) => boolean) | undefined;
}

export interface Driven {
  /** Why each unfinished ticket is so, by id. */
  blocked: Map<string, Halt>;
  /** What ended the run while there was still work, if anything did. */
  halt?: Halt;
}

/** Whatever is missing is said before a ticket moves. */
export function assertAgentsReady(ledger: Ledger): void {
  for (const role of ['forge', 'lens-cc', 'lens-cx'] as const) agentFor(ledger, role);
}

/** For a run that is to land its work. */
export async function assertCanLand(ledger: Ledger): Promise<void> {
  const obstacle = await landingObstacle(ledger);
  if (obstacle) throw new Refusal('git', `The work could not land, so no agent was started. ${obstacle}`);
}

/** Both sides at once. It halts unless the ticket leaves review. */
export async function reviewByBoth(context: RunContext, ticket: Ticket): Promise<void> {
  const { ledger } = context;
  const sides = SIDES.filter((side) => lacksReview(ledger, ticket, side));
  const agents = sides.map((side) => lensAgent(context, side));
  const started = Date.now();
  const timed = async (at: number) => ({
    ...(await reviewTicket(context, ticket, sides[at]!, agents[at]!)),
    ms: Date.now() - started,
  });
  const reviews = await allSettled(sides.map((_, at) => timed(at)));
  if (sides.length > 1) {
    const times = { wall_ms: Date.now() - started, agent_ms_total: reviews.reduce((sum, { ms }) => sum + ms, 0) };
    recordFanout(ledger, ticket.id, { fanout_width: sides.length, agent_count: sides.length, ...times });
  }
  for (const reviewed of reviews) context.say(describeReviewed({ ...reviewed, state: undefined }));
  const stopped = reviews.find(({ blocked }) => blocked);
  if (stopped)
    throw new Halt('blocked_by_policy', stopped.blocked!, { isGeneral: reviews.some(({ isGeneral }) => isGeneral) });
  if (ledger.exists(ticket.path)) context.relay(await conclude(ledger, ticket.id, ticket.round, {}));
  if (ledger.exists(ticket.path)) throw new Halt('user_input_pending', 'A person has begun to review it.');
  context.say(`${ticket.name} is in ${new Catalog(ledger).matching(ticket.name)[0]?.state}.`);
}

export async function drive(context: RunContext, options: DriveOptions): Promise<Driven> {
  const { ledger } = context;
  const blocked = new Map<string, Halt>();
  /** Blocked tickets about which a person has been told. Their answer earns another try. */
  const asked = new Set<string>();

  async function build(ticket: Ticket): Promise<void> {
    const outcome = await forgeTicket(context, ticket, options);
    const { state, evidence, isGeneral } = outcome;
    if (state === 'review_pending') return;
    if (!isGeneral) await setAside(context, outcome);
    throw new Halt(state, evidence, { isGeneral });
  }

  /** Each move either advances a ticket, whose rounds are capped, or blocks it. */
  async function nextMove(
    isWanted: (id: string) => boolean,
  ): Promise<[id: string, act: () => Promise<unknown>] | undefined> {
    await context.cleanUp();
    const catalog = new Catalog(ledger);
    const unlanded =
      options.land && catalog.files(['done']).find(({ id }) => isWanted(id) && landingOf(ledger, id) !== 'landed');
    if (unlanded)
      return [
        unlanded.id,
        async () =>
          context.relay(await land(ledger, unlanded.name, { ...context.progress, local: true, unattended: true })),
      ];
    const submitted = [...catalog.tickets(['in-review'])].find(({ id }) => isWanted(id));
    if (submitted) return [submitted.id, () => reviewByBoth(context, submitted)];
    await checkDurations(ledger);
    const { next, waiting } = await forgeQueue(ledger, isWanted);
    if (next) return [next.id, () => build(next)];
    for (const [id, why] of waiting) blocked.set(id, new Halt('blocked_by_policy', why));
    return undefined;
  }

  for (let isWanted = options.wanted(); isWanted; isWanted = options.wanted()) {
    const wanted = isWanted;
    for (const id of asked) if (blocksOn(ledger, id).length === 0 && asked.delete(id)) blocked.delete(id);
    const move = await nextMove((id) => wanted(id) && !blocked.has(id));
    if (!move) return { blocked };
    const [id, act] = move;
    try {
      await act();
    } catch (error) {
      const halt = asHalt(error);
      blocked.set(id, halt);
      if (halt.options.isGeneral) return { blocked, halt };
      if (blocksOn(ledger, id).length > 0) asked.add(id);
      context.say(`${id} is blocked. ${halt.message}`);
    }
  }
  return { blocked, halt: new Halt('user_input_pending', 'The goal is no longer open.') };
}
