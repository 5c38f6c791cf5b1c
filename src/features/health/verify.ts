import { backUpNow } from '../../ledger/backup/mirror';
import type { Ledger } from '../../ledger/reader/ledger';
import { openForWriting, sweep, withLedgerLock } from '../../ledger/store/lock';
import { describeError } from '../../system/errors';
import { type Invariant, invariantsOf } from './invariants';

export interface Verification {
  ok: boolean;
  invariants: Invariant[];
  /** The names of the invariants that were broken and now hold. */
  repaired: string[];
  /** Why a repair or the backup did not work. */
  warnings: string[];
}

export const isBroken = ({ problems }: Invariant): boolean => problems.length > 0;
export const fails = (invariant: Invariant): boolean => isBroken(invariant) && !invariant.advisory;

export async function verify(
  ledger: Ledger,
  options: { repair?: boolean; strictBaseline?: boolean },
): Promise<Verification> {
  const warnings = backUpNow(ledger, { thorough: true });
  const found = invariantsOf(ledger, options);
  if (!options.repair) return { ok: !found.some(fails), invariants: found, repaired: [], warnings };

  const writable = openForWriting(ledger);
  await withLedgerLock(writable, () => {
    sweep(writable);
    // What was found before the lock may have changed, and an interrupted move has just been finished.
    for (const { name, repair } of found.some(isBroken) ? invariantsOf(ledger, options).filter(isBroken) : []) {
      try {
        repair?.(writable);
      } catch (error) {
        warnings.push(`${name} was not repaired. ${describeError(error)}`);
      }
    }
  });
  const invariants = invariantsOf(ledger, options);
  const stillBroken = new Set(invariants.filter(isBroken).map(({ name }) => name));
  const repaired = found.filter((each) => isBroken(each) && !stillBroken.has(each.name)).map(({ name }) => name);
  return { ok: !invariants.some(fails), invariants, repaired, warnings };
}
