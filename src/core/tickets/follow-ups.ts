import { idOf, paths } from '../../ledger/model/paths';
import { OPEN_STATES } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { landFailureRecord } from '../../ledger/records/checkout-records';
import { readRegression, type Regression } from '../../ledger/records/regression';
import type { Effect } from '../../ledger/store/journal';
import type { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, Ticket, type TicketFile } from '../../ledger/tickets/ticket';

/** The ticket that is to land a done one, for as long as it is open or has yet to land itself. */
export function fixerOf(catalog: Catalog, id: string): Ticket | undefined {
  const { ledger } = catalog;
  const known = landFailureRecord.read(ledger, id)?.follow_up;
  // Release 0.1.0 did not record which it was.
  const files = known ? catalog.withId(known) : catalog.files(OPEN_STATES);
  return files.map((file) => readTicket(ledger, file)).find((ticket) => ticket?.front.text('mends') === id);
}

/** The ticket that is to fix a regression, until that has landed. */
export function restorerOf(catalog: Catalog, { follow_up = '' }: Regression): TicketFile | undefined {
  const isPending = ({ id, state }: TicketFile) =>
    state !== 'done' || catalog.ledger.exists(paths.stamp(id, 'unlanded'));
  return catalog.withId(follow_up).find(isPending);
}

/** Clears the regressions that this ticket was made to fix. */
export const mendedRegressions = (ledger: Ledger, id: string): Effect[] =>
  ledger
    .list(paths.regressions)
    .filter((name) => readRegression(ledger, idOf(name))?.follow_up === id)
    .map((name) => ({ do: 'remove', path: paths.regression(idOf(name)) }));
