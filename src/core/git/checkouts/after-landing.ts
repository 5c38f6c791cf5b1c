/** What follows a landing, whoever merged. */
import { paths } from '../../../ledger/model/paths';
import type { WritableLedger } from '../../../ledger/reader/ledger';
import { landedRecord, quickRecord, removeStamps, stampedWith } from '../../../ledger/records/checkout-records';
import { commitEffects } from '../../../ledger/store/journal';
import { withLedgerLock } from '../../../ledger/store/lock';
import { logged } from '../../../ledger/store/move';
import { formatJson } from '../../../ledger/text/json';
import { timestamp } from '../../../ledger/text/stamps';
import { Catalog } from '../../../ledger/tickets/catalog';
import { readTicket } from '../../../ledger/tickets/ticket';
import { describeError } from '../../../system/errors';
import { Git } from '../../../system/git';
import { mendedRegressions } from '../../tickets/follow-ups';
import { Landings } from '../branches/landings';
import { ParkedCopy } from '../files/parked-copies';
import { addTo, skipped, type StepReport } from '../files/step-report';
import { closeWorktree } from './worktree';

/** `commit` is one of the base branch that holds the ticket. */
export async function markLanded(ledger: WritableLedger, id: string, commit: string): Promise<StepReport> {
  await withLedgerLock(ledger, () => {
    if (landedRecord.read(ledger, id) && !ledger.exists(paths.stamp(id, 'unlanded'))) return;
    commitEffects(ledger, [
      { do: 'write', path: landedRecord.pathOf(id), text: formatJson({ commit, timestamp: timestamp() }) },
      ...removeStamps(id, ['unlanded', 'land-failed']),
      ...mendedRegressions(ledger, id),
      logged(`land ticket=${id} -> ${commit.slice(0, 12)}`),
    ]);
  });
  // A quick fix that has landed can no longer be handed back. Its pinned commit stays.
  const work = quickRecord.read(ledger, id)?.work;
  if (work) (await ParkedCopy.of(new Git(ledger.project), work)).remove();
  return closeWorktree(ledger, { id }).catch((error) => skipped(describeError(error)));
}

/** Records the landings that happened without us. */
export async function recordLandings(ledger: WritableLedger): Promise<StepReport> {
  const recorded: StepReport = { notes: [], warnings: [] };
  const catalog = new Catalog(ledger);
  const landings = new Landings(ledger, new Git(ledger.project));
  for (const id of stampedWith(ledger, 'unlanded')) {
    const file = catalog.withId(id).find(({ state }) => state === 'done');
    const ticket = file && readTicket(ledger, file);
    const tip = ticket && (await landings.tipWith(ticket));
    if (tip) addTo(recorded, await markLanded(ledger, id, tip));
  }
  return recorded;
}
