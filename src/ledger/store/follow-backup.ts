/**
 * The backup follows our own moves and removals as we make them, and drops nothing at any other time. It goes first,
 * so that a kill in between cannot make our change look like an accident.
 */
import nodePath from 'node:path';
import fs from 'node:fs';
import { linkOrCopy, lstatOf } from '../../system/files';
import { isBackedUp, ownBackup } from '../reader/backup-place';
import type { Ledger } from '../reader/ledger';

/** The git folder may be read-only, as in an agent's sandbox. The end of the command tries again, and reports that. */
function inBackup(ledger: Ledger, path: string, change: (locate: (path: string) => string) => void): void {
  try {
    const backup = isBackedUp(path) ? ownBackup(ledger) : undefined;
    if (backup && lstatOf(nodePath.join(backup.folder, path))) change((each) => nodePath.join(backup.folder, each));
  } catch {
    return;
  }
}

export const removeInBackup = (ledger: Ledger, path: string): void =>
  inBackup(ledger, path, (locate) => fs.rmSync(locate(path)));

export const renameInBackup = (ledger: Ledger, from: string, to: string): void =>
  inBackup(ledger, from, (locate) => {
    // A deleted file of that name is still to be restored or forgotten.
    if (lstatOf(locate(to))) return fs.rmSync(locate(from));
    fs.mkdirSync(nodePath.dirname(locate(to)), { recursive: true });
    fs.renameSync(locate(from), locate(to));
  });

/** A log that was deleted comes back before it is added to, or its one new line would pass for all of it. */
export function reviveLog(ledger: Ledger, path: string): void {
  if (!ledger.exists(path)) inBackup(ledger, path, (locate) => linkOrCopy(locate(path), ledger.absolute(path)));
}
