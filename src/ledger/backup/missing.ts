/** Records that vanished from the ledger without CT2 removing them. They wait in the backup to be restored or forgotten. */
import nodePath from 'node:path';
import { lstatOf, remove } from '../../system/files';
import { baseName, folderOf, LEDGER, paths } from '../model/paths';
import { Refusal } from '../model/problem';
import { STATES } from '../model/vocabulary';
import { ownBackup } from '../reader/backup-place';
import type { Ledger, WritableLedger } from '../reader/ledger';
import { listSome } from '../text/lines';
import { ticketFileAt } from '../tickets/ticket';
import { backUpNow, readMirrorState } from './mirror';

/** Tells whether a path is that of a ticket which the ledger has in another folder. */
export function movedTicketTest(ledger: Ledger): (path: string) => boolean {
  const folders = [...STATES.map(paths.state), paths.dropped];
  return (path) =>
    folders.includes(folderOf(path)) && folders.some((folder) => ledger.exists(`${folder}/${baseName(path)}`));
}

/** As of the last time that the backup was brought up to date. Tickets come first. */
export function missingRecords(ledger: Ledger): string[] {
  const backup = ownBackup(ledger);
  if (!backup) return [];
  const hasMoved = movedTicketTest(ledger);
  const missing = readMirrorState(backup).missing.filter(
    (path) => !ledger.exists(path) && lstatOf(nodePath.join(backup.folder, path)) && !hasMoved(path),
  );
  return [...missing.filter(ticketFileAt), ...missing.filter((path) => !ticketFileAt(path))];
}

export const describeMissing = (files: string[]): string =>
  `${listSome(files, 3)} ${files.length === 1 ? 'has' : 'have'} been deleted, and not by CT2.`;

export const RESTORE_OR_FORGET =
  'Run "ct2 restore" to bring back what was deleted, or "ct2 restore --forget" if you meant to delete it.';

/** Each choice is a path, a folder, a file's name or a ticket's id. With none, all the files are chosen. */
export function chooseFiles(files: string[], choices: string[] = []): string[] {
  const isChosen = (path: string, choice: string) =>
    `${path}/`.startsWith(`${LEDGER}/${choice.replace(/^(.*\/)?\.ct2\/|\/$/g, '')}/`) ||
    baseName(path) === choice ||
    (/^\d+$/.test(choice) && parseInt(baseName(path), 10) === Number(choice));
  const unknown = choices.find((choice) => !files.some((path) => isChosen(path, choice)));
  if (unknown !== undefined)
    throw new Refusal(
      'not-found',
      `No deleted file matches "${unknown}". "ct2 verify" lists those that the backup has.`,
    );
  return choices.length === 0 ? files : files.filter((path) => choices.some((choice) => isChosen(path, choice)));
}

/** Deletes the last copy of records that a person meant to delete. Returns their paths. */
export function forgetMissing(ledger: WritableLedger, only?: string[]): string[] {
  backUpNow(ledger, { thorough: true });
  const files = chooseFiles(missingRecords(ledger), only);
  const backup = ownBackup(ledger);
  if (backup) for (const path of files) remove(nodePath.join(backup.folder, path));
  return files;
}
