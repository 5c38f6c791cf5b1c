import { paths } from '../../ledger/model/paths';
import { STATES } from '../../ledger/model/vocabulary';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { renderBaseline } from '../../ledger/records/baseline';
import { createFile } from '../../ledger/store/disk';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';

/** Writes a baseline for each sealed ticket without one. That blesses what the ticket says now, so it runs only on request. */
export function backfillBaselines(ledger: WritableLedger): { created: string[]; skipped: string[] } {
  const created: string[] = [];
  const skipped: string[] = [];
  const proofRequired = ledger.config.proof === 'required';
  for (const ticket of new Catalog(ledger).tickets(STATES.filter((state) => state !== 'draft'))) {
    const path = paths.baseline(ticket.id);
    const wanted = !ticket.fault && !ledger.exists(path);
    const made = wanted && createFile(ledger, path, renderBaseline(ticket, timestamp(), { proofRequired }));
    (made ? created : skipped).push(path);
  }
  return { created, skipped };
}
