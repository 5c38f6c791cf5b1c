import { putBack } from '../../app/put-back';
import { checkDurations } from '../../core/lifecycle/breakers';
import { blocksOn } from '../../core/tickets/blocked-messages';
import { openGoal, scopeOf } from '../../features/goals/goals';
import { idOf } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { listSome } from '../../ledger/text/lines';
import { Catalog } from '../../ledger/tickets/catalog';
import { Halt, reportHalt } from '../../runtime/halt';
import type { RunContext } from '../../runtime/run-context';
import { onEachChange } from '../../runtime/watch';
import { editsOf } from './edits';
import { forgeQueue } from './queue';
import { type BuildOutcome, type ForgeOptions, forgeTicket } from './ticket';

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
  context: RunContext,
  options: ForgeOptions & { ticket?: string },
): Promise<BuildOutcome | undefined> {
  const { ledger } = context;
  await context.cleanUp();
  await checkDurations(ledger);
  if (options.ticket !== undefined)
    return forgeTicket(
      context,
      new Catalog(ledger).open(options.ticket, ['backlog', 'rejected', 'in-progress']),
      options,
    );
  const { next, waiting } = await forgeQueue(ledger, inGoal(ledger, context.options.goal));
  for (const [id, why] of waiting) context.say(`${id} waits. ${why}`);
  return next && forgeTicket(context, next, options);
}

/** Frees the slot of a ticket that cannot go on, and sees that Needs You says why. Replying or dismissing releases it. */
export async function setAside(context: RunContext, { ticket: name, state, evidence }: BuildOutcome): Promise<void> {
  const { ledger } = context;
  const catalog = new Catalog(ledger);
  const [file] = catalog.matching(name);
  if (!file || file.state === 'escalated') return;
  if (file.state === 'in-progress') {
    // Whatever else is uncommitted in the user's checkout may be theirs.
    const { own, strays } = await editsOf(ledger, catalog.open(name), ledger.workdir);
    const { notes } = await putBack(ledger, name, own.length === 0 ? { keep: "user's" } : { only: own });
    context.relay({
      notes,
      warnings: strays.length > 0 ? [`${listSome(strays)} changed meanwhile, and is left as it is.`] : [],
    });
  }
  if (state !== 'review_pending' && blocksOn(ledger, file.id).length === 0)
    reportHalt(ledger, 'forge', file.id, new Halt(state, evidence, { tell: `Forge stopped at ${file.id}` }));
}

/** Builds ticket after ticket. With a goal it ends once none is left to build or in review; without one, it keeps watch. */
export function forgeAll(context: RunContext, options: ForgeOptions): Promise<BuildOutcome[]> {
  const { ledger } = context;
  const { goal } = context.options;
  const outcomes = new Map<string, BuildOutcome>();
  let isWaiting = false;
  return onEachChange(context, async () => {
    for (;;) {
      if (goal && openGoal(ledger, goal).status !== 'open') return [...outcomes.values()];
      await context.cleanUp();
      await checkDurations(ledger);
      const isInGoal = inGoal(ledger, goal);
      const isHeld = (id: string) =>
        outcomes.has(id) && blocksOn(ledger, id).some(({ cause }) => cause === 'environment');
      const { next } = await forgeQueue(ledger, (id) => isInGoal(id) && !isHeld(id));
      if (!next) break;
      isWaiting = false;
      const outcome = await forgeTicket(context, next, options);
      outcomes.set(idOf(outcome.ticket), outcome);
      context.say(`${outcome.ticket}: ${outcome.state}. ${outcome.evidence}`);
      if (outcome.isGeneral) return [...outcomes.values()];
      if (outcome.state !== 'review_pending') await setAside(context, outcome);
    }
    const isWanted = inGoal(ledger, goal);
    const mayReturn = new Catalog(ledger).files(['in-review']).some(({ id }) => isWanted(id));
    if ((goal && !mayReturn) || context.millisecondsLeft <= 0) return [...outcomes.values()];
    if (!isWaiting) context.say(mayReturn ? 'Waiting for reviews, or for a ticket.' : 'Waiting for a ticket.');
    isWaiting = true;
    return undefined;
  });
}
