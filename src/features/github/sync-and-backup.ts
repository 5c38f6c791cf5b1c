import type { StepReport } from '../../core/git/files/step-report';
import { backUpNow } from '../../ledger/backup/mirror';
import type { Ledger } from '../../ledger/reader/ledger';
import { takeMovedIds } from '../../ledger/store/move';
import { publishChanges } from './publish';

/** Brings what follows the ledger up to date with this process's changes: GitHub, if that is asked for, and the ledger's copy. */
export async function syncAndBackup(ledger: Ledger, { publish = true } = {}): Promise<StepReport> {
  const moved = takeMovedIds();
  const outcome = await publishChanges(ledger, publish ? moved : []);
  outcome.warnings.push(...backUpNow(ledger));
  return outcome;
}
