import { Refusal } from '../../ledger/model/problem';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { replaceFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { applyEdits, plural } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import { type Criterion, editToTick } from '../../ledger/tickets/criteria';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { CheckResult } from './run-checks';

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
export function setTicks(ledger: WritableLedger, query: string, numbers: number[], checked: boolean): Promise<void> {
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
