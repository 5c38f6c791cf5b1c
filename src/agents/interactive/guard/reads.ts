/** Only a lens is kept from reading. In the ledger it gets the work, and nothing that may carry another's opinion. */
import { baseName, folderOf, idOf, LEDGER, paths } from '../../../ledger/model/paths';
import { type Side, SIDES, STATES } from '../../../ledger/model/vocabulary';
import { backupRootOf } from '../../../ledger/reader/backup-place';
import type { Ledger } from '../../../ledger/reader/ledger';
import { parseSidecarName } from '../../../ledger/records/sidecar';
import { realPath, wayWithin } from '../real-path';
import { type Asker, isUnder, type Objection, placeInLedger } from './place';

const OPEN_FOLDERS = [...STATES.map(paths.state), paths.plans, paths.evidence, folderOf(paths.config)];
const WITHHELD = 'A lens judges alone, without the other review or the lessons. The "show" tool has what you need.';

function isOpenTo(ledger: Ledger, side: Side, path: string): boolean {
  if (OPEN_FOLDERS.some((folder) => isUnder(path, folder)) || path === paths.baseline(idOf(baseName(path))))
    return true;
  const review = parseSidecarName(baseName(path));
  if (!review) return false;
  const own = paths.sidecar(review.id, side, review.round);
  return review.side === side || (folderOf(path) === paths.reviews && ledger.exists(own));
}

/** To read a folder is to read all that is in it. */
export function readObjection(asker: Asker, real: string): Objection {
  const { role, ledger } = asker;
  const side = SIDES.find((side) => role === `lens-${side}`);
  if (!side) return undefined;
  const place = placeInLedger(asker, real);
  if (place) return isOpenTo(place.ledger, side, place.path) ? undefined : WITHHELD;
  if (!ledger) return undefined;

  const shelf = backupRootOf(ledger);
  if (shelf && wayWithin(shelf, real) !== undefined) return WITHHELD;
  const holds = (folder: string | undefined) => folder && wayWithin(real, realPath(folder)) !== undefined;
  return [ledger.absolute(LEDGER), shelf].some(holds)
    ? 'That folder holds the other review. Name a folder of source instead.'
    : undefined;
}
