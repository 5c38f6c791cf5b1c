import fs from 'node:fs';
import nodePath from 'node:path';
import { linkOrCopy, rename } from '../../system/files';
import { LEDGER, paths } from '../model/paths';
import { Refusal } from '../model/problem';
import { STATES } from '../model/vocabulary';
import { type Backup, backupsOf, filesIn, ledgerIdOf, ownBackup, projectsWithBackups } from '../reader/backup-place';
import { Ledger, type WritableLedger } from '../reader/ledger';
import { createFolders } from '../setup/layout';
import { stagingPath, writablePath } from '../store/disk';
import { openForWriting } from '../store/lock';
import { logWrite } from '../store/write-log';
import { Catalog } from '../tickets/catalog';
import { ticketFileAt } from '../tickets/ticket';
import { backUpNow } from './mirror';
import { chooseFiles, movedTicketTest } from './missing';

export interface Restored {
  from: string;
  files: number;
  tickets: number;
  /** The copies of earlier ledgers that have tickets. */
  others: string[];
}

const hasTickets = (ledger: Ledger): boolean => STATES.some((state) => new Catalog(ledger).names(state).length > 0);

/** A ledger's own backup if either has tickets, else the newest that has any. */
export function backupToRestore(ledger: Ledger): Backup | undefined {
  const backups = backupsOf(ledger);
  const own = backups.find(({ id }) => id === ownBackup(ledger)?.id);
  if (own && hasTickets(ledger)) return own;
  return [own ?? [], backups].flat().find(({ folder }) => hasTickets(new Ledger(folder))) ?? own ?? backups[0];
}

/** Through a staged name, since half a copy would pass for a file that needs no restoring. */
function bringBack(ledger: WritableLedger, source: string, path: string): void {
  const [staged, target] = [writablePath(ledger, stagingPath()), writablePath(ledger, path)];
  try {
    linkOrCopy(source, staged);
    if (!ledger.exists(path)) logWrite(ledger, { path, staged }, () => rename(staged, target));
  } finally {
    fs.rmSync(staged, { force: true });
  }
}

function findBackup(ledger: Ledger, id: string | undefined): Backup {
  const backups = backupsOf(ledger);
  const found = id === undefined ? backupToRestore(ledger) : backups.find((backup) => backup.id === id);
  if (found) return found;
  const [elsewhere] = projectsWithBackups(ledger);
  if (backups.length > 0)
    throw new Refusal(
      'not-found',
      `There is no backup "${id}". These are there: ${backups.map((each) => each.id).join(', ')}.`,
    );
  throw new Refusal(
    'not-found',
    elsewhere
      ? `The git folder holds a backup for ${elsewhere}. Run "ct2 restore" there.`
      : `The git folder holds no backup of a ledger for ${ledger.project}. "ct2 init" starts one.`,
  );
}

export interface RestoreOptions {
  /** The id of an earlier ledger's backup. */
  from?: string;
  /** As `chooseFiles` takes them. */
  only?: string[];
}

/** Brings back what is missing. It replaces only the starter files of a newer ledger that has no ticket. */
export function restoreLedger(source: Ledger, { from, only }: RestoreOptions = {}): Restored {
  const ledger = openForWriting(source, { anyProtocol: true });
  // That tells what was moved by hand from what was deleted, and keeps the files of a ledger that is replaced.
  backUpNow(ledger, { thorough: true });
  const backup = findBackup(ledger, from);
  const isOther = ledger.exists(paths.ledgerId) && ledgerIdOf(ledger) !== backup.id;
  if (isOther && (only || hasTickets(ledger)))
    throw new Refusal(
      'conflict',
      `This is another ledger than the one in ${backup.folder}. Move ${LEDGER}/ away, then restore.`,
    );

  const hasMoved = movedTicketTest(ledger);
  const wanted = filesIn(backup, LEDGER).filter((path) => (isOther || !ledger.exists(path)) && !hasMoved(path));
  // The id comes first and the marker last, so that a restore that is cut short can be run again.
  const rank = (path: string) => Number(path === paths.protocolVersion) - Number(path === paths.ledgerId);
  const files = chooseFiles(wanted, only).sort((a, b) => rank(a) - rank(b));
  if (isOther) for (const path of files.toReversed()) fs.rmSync(writablePath(ledger, path), { force: true });
  createFolders(ledger);
  for (const path of files) bringBack(ledger, nodePath.join(backup.folder, path), path);
  const others = backupsOf(ledger)
    .filter((each) => each.id !== backup.id && hasTickets(new Ledger(each.folder)))
    .map((each) => each.id);
  return { others, from: backup.folder, files: files.length, tickets: files.filter(ticketFileAt).length };
}
