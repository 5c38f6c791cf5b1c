import type { Vendor } from '../../ledger/config/agent-settings';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Side } from '../../ledger/vocabulary';
import { blocksOn } from '../../workflow/attention/blocked';
import { conclude } from '../../workflow/reviews/conclude';
import { readyToReconcile } from '../../workflow/moves/reconcile';
import { asHalt } from '../halt';
import type { Session } from '../session';
import { onEachChange } from '../watch';
import { describeReviewed, lacksReview, lensAgent, type Reviewed, reviewTicket } from './review';

export interface LensOptions {
  ticket?: string;
  agent?: Vendor;
  /** Keep watch for more. */
  watch?: boolean;
}

/** The lack of this side's review is the only queue, so a restart repeats nothing. */
export async function runLens(session: Session, side: Side, options: LensOptions): Promise<Reviewed[]> {
  const { ledger } = session;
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
    await session.clearUp();
    // A lens that was killed after publishing left its ticket unsettled.
    const unsettled = readyToReconcile(ledger).filter(({ name }) => inReview().some((ticket) => ticket.name === name));
    const due = inReview().filter((ticket) => lacksReview(ledger, ticket, side) && !isHeld(ticket));
    for (const { id, round } of unsettled)
      await conclude(ledger, id, round, {}).then(
        (delivery) => session.relay(delivery),
        (error) => session.warn(asHalt(error).message),
      );
    for (const ticket of due) {
      if (!ledger.exists(ticket.path) || !lacksReview(ledger, ticket, side)) continue;
      const reviewed = await reviewTicket(session, ticket, side, lensAgent(session, side, options.agent));
      all.push(reviewed);
      if (options.watch) session.say(describeReviewed(reviewed));
      if (reviewed.isGeneral) return all;
      if (reviewed.blocked) failed.set(keyOf(ticket), blocksOn(ledger, ticket.id, `lens-${side}`).length > 0);
    }
    return options.watch && session.millisecondsLeft > 0 ? undefined : all;
  }
  return options.watch ? onEachChange(session, pass) : (await pass())!;
}
