import type { StepReport } from '../../core/git/files/step-report';
import type { Ledger } from '../../ledger/reader/ledger';
import { openForWriting } from '../../ledger/store/lock';
import { describeError } from '../../system/errors';
import { askOnce, needsConsent, publishesAnything } from './consent';

/**
 * Brings GitHub up to date with these tickets, as far as the configuration asks. It never throws, and starts no process
 * unless something is due. The ledger's lock is only ever held synchronously, so it is free by the time gh runs.
 */
export async function publishChanges(source: Ledger, ticketIds: readonly string[]): Promise<StepReport> {
  try {
    if (ticketIds.length === 0 || !publishesAnything(source.config)) return { notes: [], warnings: [] };
    const ledger = openForWriting(source);
    if (needsConsent(ledger)) return { notes: [], warnings: askOnce(ledger) };
    // Every command ends here, and few have anything to publish.
    const { syncTickets } = await import('./sync');
    return await syncTickets(ledger, ticketIds);
  } catch (error) {
    return { notes: [], warnings: [`Nothing was sent to GitHub: ${describeError(error)}`] };
  }
}
