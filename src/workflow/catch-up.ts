import { backUpNow } from '../ledger/backup/mirror';
import type { Ledger } from '../ledger/ledger';
import { takeMovedIds } from '../ledger/store/move';
import type { Delivery } from './delivery/branches';
import { publishChanges } from './github/publish';

/** Brings what follows the ledger up to date with this process's changes: GitHub, if that is asked for, and the ledger's copy. */
export async function catchUp(ledger: Ledger, { publish = true } = {}): Promise<Delivery> {
  const moved = takeMovedIds();
  const delivery = await publishChanges(ledger, publish ? moved : []);
  delivery.warnings.push(...backUpNow(ledger));
  return delivery;
}
