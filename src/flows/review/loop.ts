import { conclude } from '../../app/conclude-review';
import { readyToReconcile } from '../../core/lifecycle/reconcile';
import { blocksOn } from '../../core/tickets/blocked-messages';
import type { Vendor } from '../../ledger/config/agent-settings';
import type { Side } from '../../ledger/model/vocabulary';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { asHalt } from '../../runtime/halt';
import type { RunContext } from '../../runtime/run-context';
import { onEachChange } from '../../runtime/watch';
import { describeReviewed, lacksReview, lensAgent, type Reviewed, reviewTicket } from './review';

export interface LensOptions {
  ticket?: string;
  agent?: Vendor;
  /** Keep watch for more. */
  watch?: boolean;
}

/** The lack of this side's review is the only queue, so a restart repeats nothing. */
export async function runLens(context: RunContext, side: Side, options: LensOptions): Promise<Reviewed[]> {
  const { ledger } = context;
  const all: Reviewed[] = [];
  /** By ticket and round: whether a person was told of the failure. Their answer earns another try. */
  const failed = new Map<string, boolean>();
  const keyOf = ({ name, round }: Ticket) => `${name} ${round}`;
  const isHeld = (ticket: Ticket) =>
    failed.has(keyOf(ticket)) && (!failed.get(keyOf(ticket)) || blocksOn(ledger, ticket.id, `lens-${side}`).length > 0);
  const inReview = () =>
    options.ticket === undefined
      ? [...new Catalog(ledger).tickets(['in-review'])]
      : [new Catalog(ledger).open(options.ticket, ['in-review'])];

  async function pass(): Promise<Reviewed[] | undefined> {
    await context.cleanUp();
    // A lens that was killed after publishing left its ticket unsettled.
    const unsettled = readyToReconcile(ledger).filter(({ name }) => inReview().some((ticket) => ticket.name === name));
    const due = inReview().filter((ticket) => lacksReview(ledger, ticket, side) && !isHeld(ticket));
    for (const { id, round } of unsettled)
      await conclude(ledger, id, round, {}).then(
        (outcome) => context.relay(outcome),
        (error) => context.warn(asHalt(error).message),
      );
    for (const ticket of due) {
      if (!ledger.exists(ticket.path) || !lacksReview(ledger, ticket, side)) continue;
      const reviewed = await reviewTicket(context, ticket, side, lensAgent(context, side, options.agent));
      all.push(reviewed);
      if (options.watch) context.say(describeReviewed(reviewed));
      if (reviewed.isGeneral) return all;
      if (reviewed.blocked) failed.set(keyOf(ticket), blocksOn(ledger, ticket.id, `lens-${side}`).length > 0);
    }
    return options.watch && context.millisecondsLeft > 0 ? undefined : all;
  }
  return options.watch ? onEachChange(context, pass) : (await pass())!;
}
