import type { Ledger } from '../../ledger/ledger';
import { idOf } from '../../ledger/paths';
import { Refusal } from '../../ledger/problem';
import { listSome } from '../../ledger/text/lines';
import { Catalog } from '../../ledger/tickets/catalog';
import { blocksOn } from '../../workflow/attention/blocked';
import { openGoal, scopeOf } from '../../workflow/goals/goals';
import { checkDurations } from '../../workflow/moves/breakers';
import { putBack } from '../../workflow/moves/step-back';
import { Halt, tellHelm } from '../halt';
import type { Session } from '../session';
import { onEachChange } from '../watch';
import { editsOf } from './edits';
import { forgeQueue } from './queue';
import { type ForgeOptions, forgeTicket, type Outcome } from './ticket';

/** Whether a ticket belongs to the goal, as it is now. With no goal, all do. */
export function inGoal(ledger: Ledger, goal: string | undefined): (id: string) => boolean {
  const ids = goal === undefined ? undefined : new Set(scopeOf(ledger, goal).tickets.map(({ id }) => id));
  return (id) => ids?.has(id) ?? true;
}

export function assertGoalOpen(ledger: Ledger, slug: string): void {
  const { status } = openGoal(ledger, slug);
  if (status !== 'open')
    throw new Refusal('wrong-state', `The goal ${slug} is ${status}. "ct2 goal resume ${slug}" opens it again.`);
}

/** Undefined when there is nothing to do. */
export async function forgeOnce(
  session: Session,
  options: ForgeOptions & { ticket?: string },
): Promise<Outcome | undefined> {
  const { ledger } = session;
  await session.clearUp();
  await checkDurations(ledger);
  if (options.ticket !== undefined)
    return forgeTicket(
      session,
      new Catalog(ledger).open(options.ticket, ['backlog', 'rejected', 'in-progress']),
      options,
    );
  const { next, waiting } = await forgeQueue(ledger, inGoal(ledger, session.options.goal));
  for (const [id, why] of waiting) session.say(`${id} waits. ${why}`);
  return next && forgeTicket(session, next, options);
}

/** Frees the slot of a ticket that cannot go on, and sees that Needs You says why. Replying or dismissing releases it. */
export async function setAside(session: Session, { ticket: name, state, evidence }: Outcome): Promise<void> {
  const { ledger } = session;
  const catalog = new Catalog(ledger);
  const [file] = catalog.matching(name);
  if (!file || file.state === 'escalated') return;
  if (file.state === 'in-progress') {
    // Whatever else is uncommitted in the user's checkout may be theirs.
    const { own, strays } = await editsOf(ledger, catalog.open(name), ledger.workdir);
    const { notes } = await putBack(ledger, name, own.length === 0 ? { keep: "user's" } : { only: own });
    session.relay({
      notes,
      warnings: strays.length > 0 ? [`${listSome(strays)} changed meanwhile, and is left as it is.`] : [],
    });
  }
  if (state !== 'review_pending' && blocksOn(ledger, file.id).length === 0)
    tellHelm(ledger, 'forge', file.id, new Halt(state, evidence, { tell: `Forge stopped at ${file.id}` }));
}

/** Builds ticket after ticket. With a goal it ends once none is left to build or in review; without one, it keeps watch. */
export function forgeAll(session: Session, options: ForgeOptions): Promise<Outcome[]> {
  const { ledger } = session;
  const { goal } = session.options;
  const outcomes = new Map<string, Outcome>();
  let isWaiting = false;
  return onEachChange(session, async () => {
    for (;;) {
      if (goal && openGoal(ledger, goal).status !== 'open') return [...outcomes.values()];
      await session.clearUp();
      await checkDurations(ledger);
      const { next } = await forgeQueue(ledger, inGoal(ledger, goal));
      if (!next) break;
      isWaiting = false;
      const outcome = await forgeTicket(session, next, options);
      outcomes.set(idOf(outcome.ticket), outcome);
      session.say(`${outcome.ticket}: ${outcome.state}. ${outcome.evidence}`);
      if (outcome.isGeneral) return [...outcomes.values()];
      if (outcome.state !== 'review_pending') await setAside(session, outcome);
    }
    const isWanted = inGoal(ledger, goal);
    const mayReturn = new Catalog(ledger).files(['in-review']).some(({ id }) => isWanted(id));
    if ((goal && !mayReturn) || session.millisecondsLeft <= 0) return [...outcomes.values()];
    if (!isWaiting) session.say(mayReturn ? 'Waiting for reviews, or for a ticket.' : 'Waiting for a ticket.');
    isWaiting = true;
    return undefined;
  });
}
