import nodePath from 'node:path';
import { LEDGER } from '../../../ledger/model/paths';
import type { Role } from '../../../ledger/model/vocabulary';
import type { Ledger } from '../../../ledger/reader/ledger';
import { findLedger } from '../../../ledger/reader/locate';
import { wayWithin } from '../real-path';

/** Who is asking, and in which project. */
export interface Asker {
  role: Role | undefined;
  ledger: Ledger | undefined;
}

/** Why something is refused and what to do instead, or undefined if it may go ahead. */
export type Objection = string | undefined;

/** The ledger that holds a real path, be it the asker's or another, and the path as `paths` spells it. */
export function placeInLedger({ ledger }: Asker, real: string): { ledger: Ledger; path: string } | undefined {
  const placeIn = (holder: Ledger | undefined) => {
    const way = holder && wayWithin(holder.absolute(LEDGER), real);
    return holder && way !== undefined ? { ledger: holder, path: nodePath.posix.join(LEDGER, way) } : undefined;
  };
  return placeIn(ledger) ?? placeIn(findLedger(nodePath.dirname(real), { upward: true }));
}

export const isUnder = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);
