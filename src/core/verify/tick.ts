import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { replaceFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { applyEdits, plural } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import { type Criterion, editToTick } from '../../ledger/tickets/criteria';
import type { Ticket } from '../../ledger/tickets/ticket';
import { refuseUnless } from '../tickets/gate-check';
import { proofOf, unprovenCriteria } from './criteria-proof';
import { type CheckProgress, type CheckResult, runChecks } from './run-checks';

export function criteriaNumbered(ticket: Ticket, numbers: number[]): Criterion[] {
  return numbers.map((number) => {
    const criterion = ticket.criteria[number - 1];
    if (criterion) return criterion;
    throw new Refusal(
      'usage',
      `${ticket.name} has no AC${number}: it has ${plural(ticket.criteria.length, 'criterion', 'criteria')}.`,
    );
  });
}

/** Changes the marks between the brackets, and no other byte. */
export function setTicks(ledger: Ledger, query: string, numbers: number[], checked: boolean): Promise<void> {
  return withLedgerLock(ledger, () => {
    const ticket = openTicket(
      ledger,
      query,
      checked ? ['in-progress'] : ['draft', 'backlog', 'in-progress', 'rejected'],
    );
    const changing = criteriaNumbered(ticket, [...new Set(numbers)]).filter(
      (criterion) => criterion.checked !== checked,
    );
    const edits = changing.map((criterion) => editToTick(ticket.lines, criterion, checked));
    if (edits.length > 0) replaceFile(ledger, ticket.path, applyEdits(ticket.text, edits), ticket.text);
  });
}

/** The criteria whose commands all passed, on code that stood still. */
export const passedCriteria = (results: CheckResult[]): number[] =>
  [...new Set(results.map(({ ac }) => ac))].filter((ac) =>
    results.every((result) => result.ac !== ac || (result.ok && result.fingerprint !== undefined)),
  );

/** Ticks unbound criteria freely, and bound ones once their checks pass. Refuses, after ticking the rest, if one does not. */
export async function tickCriteria(
  ledger: Ledger,
  query: string,
  numbers: number[],
  progress: CheckProgress = {},
): Promise<void> {
  const ticket = openTicket(ledger, query, ['in-progress']);
  criteriaNumbered(ticket, numbers);
  const isBound = proofOf(ledger, ticket).some(
    ({ number, commands }) => numbers.includes(number) && commands.length > 0,
  );
  const results = isBound ? await runChecks(ledger, ticket, { ...progress, only: numbers }) : [];
  const passed = passedCriteria(results);
  const held = numbers.filter((number) => results.some(({ ac }) => ac === number) && !passed.includes(number));
  await setTicks(
    ledger,
    ticket.name,
    numbers.filter((number) => !held.includes(number)),
    true,
  );

  const proof = proofOf(ledger, ticket, results.at(-1)?.fingerprint).filter(({ number }) => held.includes(number));
  refuseUnless(ticket, 'ticked', unprovenCriteria(proof), 'unproven');
}
