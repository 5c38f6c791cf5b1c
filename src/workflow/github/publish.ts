import type { Ledger } from '../../ledger/ledger';
import { assertWritable } from '../../ledger/protocol';
import { describeError } from '../../system/errors';
import type { Delivery } from '../delivery/branches';
import { askOnce, needsConsent, publishesAnything } from './consent';

/**
 * Brings GitHub up to date with these tickets, as far as the configuration asks. It never throws, and starts no process
 * unless something is due. The ledger's lock is only ever held synchronously, so it is free by the time gh runs.
 */
export async function publishChanges(ledger: Ledger, ticketIds: readonly string[]): Promise<Delivery> {
  try {
    if (ticketIds.length === 0 || !publishesAnything(ledger.config)) return { notes: [], warnings: [] };
    assertWritable(ledger);
    if (needsConsent(ledger)) return { notes: [], warnings: askOnce(ledger) };
    // Every command ends here, and few have anything to publish.
    const { syncTickets } = await import('./sync');
    return await syncTickets(ledger, ticketIds);
  } catch (error) {
    return { notes: [], warnings: [`Nothing was sent to GitHub: ${describeError(error)}`] };
  }
}
