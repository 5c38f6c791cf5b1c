import { refuseUnless } from '../core/tickets/gate-check';
import { proofOf, unprovenCriteria } from '../core/verify/criteria-proof';
import { type CheckOptions, type CheckProgress, type CheckResult, runChecks } from '../core/verify/run-checks';
import { criteriaNumbered, passedCriteria, setTicks } from '../core/verify/tick';
import type { WritableLedger } from '../ledger/reader/ledger';
import { openTicket } from '../ledger/tickets/catalog';
import type { Criterion } from '../ledger/tickets/criteria';
import type { Ticket } from '../ledger/tickets/ticket';

/** Runs a ticket's checks and, while it is in progress, ticks each criterion whose checks all pass. */
export async function checkAndTick(
  ledger: WritableLedger,
  ticket: Ticket,
  options: CheckOptions = {},
): Promise<{ results: CheckResult[]; ticked: number[] }> {
  const results = await runChecks(ledger, ticket, options);
  if (ticket.state !== 'in-progress') return { results, ticked: [] };
  const ticked = passedCriteria(results).filter((ac) => ticket.criteria[ac - 1]);
  await setTicks(ledger, ticket.name, ticked, true);
  return { results, ticked };
}

/** Ticks unbound criteria freely, and bound ones once their checks pass. Refuses, after ticking the rest, if one does not. */
export async function tickCriteria(
  ledger: WritableLedger,
  query: string,
  numbers: number[],
  progress: CheckProgress = {},
): Promise<void> {
  const ticket = openTicket(ledger, query, ['in-progress']);
  criteriaNumbered(ticket, numbers);
  const bound = proofOf(ledger, ticket).flatMap(({ number, commands }) =>
    numbers.includes(number) && commands.length > 0 ? number : [],
  );
  const { results = [], ticked = [] } =
    bound.length > 0 ? await checkAndTick(ledger, ticket, { ...progress, only: bound }) : {};
  const unbound = numbers.filter((number) => !bound.includes(number));
  if (unbound.length > 0) await setTicks(ledger, ticket.name, unbound, true);

  const isHeld = ({ number }: Criterion) => bound.includes(number) && !ticked.includes(number);
  const proof = proofOf(ledger, ticket, results.at(-1)?.fingerprint).filter(isHeld);
  refuseUnless(ticket, 'ticked', unprovenCriteria(proof), 'unproven');
}
