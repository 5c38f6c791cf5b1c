import fs from 'node:fs';
import nodePath from 'node:path';
import { Ledger } from '../ledger';
import { LEDGER, paths } from '../paths';
import { Refusal } from '../problem';
import { ticketFileAt } from '../live/ledger-index';
import { createFolders } from '../setup/layout';
import { stagingPath, writablePath } from '../store/disk';
import { Catalog } from '../tickets/catalog';
import { STATES } from '../vocabulary';
import { linkOrCopy } from './mirror';
import { copiesOf, type Copy, ledgerIdOf, projectsWithCopies } from './place';
import { rename } from '../../system/files';

export interface Restored {
  from: string;
  files: number;
  tickets: number;
  /** The copies of earlier ledgers that have tickets. */
  others: string[];
}

const hasTickets = (ledger: Ledger): boolean => STATES.some((state) => new Catalog(ledger).names(state).length > 0);

/** The copy to restore from: a ledger's own if it has tickets, else the newest that has any. */
export function copyToRestore(ledger: Ledger): Copy | undefined {
  const copies = copiesOf(ledger);
  const own = copies.find(({ id }) => id === ledgerIdOf(ledger));
  if (own && hasTickets(ledger)) return own;
  return [own ?? [], copies].flat().find(({ folder }) => hasTickets(new Ledger(folder))) ?? copies[0];
}

function filesIn(copy: Ledger, folder: string): string[] {
  return fs.readdirSync(copy.absolute(folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesIn(copy, path) : entry.name.endsWith('.part') ? [] : path;
  });
}

/** Through a staged name, since half a copy would pass for a file that needs no restoring. */
function bringBack(ledger: Ledger, source: string, path: string): void {
  const [staged, target] = [writablePath(ledger, stagingPath()), writablePath(ledger, path)];
  try {
    linkOrCopy(source, staged);
    if (!ledger.exists(path)) rename(staged, target);
  } finally {
    fs.rmSync(staged, { force: true });
  }
}

/** Brings back what is missing. It replaces only the starter files of a newer ledger that has no ticket. */
export function restoreLedger(ledger: Ledger, id?: string): Restored {
  const copies = copiesOf(ledger);
  const found = id === undefined ? copyToRestore(ledger) : copies.find((copy) => copy.id === id);
  if (!found && copies.length > 0)
    throw new Refusal(
      'not-found',
      `There is no copy "${id}". These are there: ${copies.map((copy) => copy.id).join(', ')}.`,
    );
  const [elsewhere] = found ? [] : projectsWithCopies(ledger);
  if (elsewhere)
    throw new Refusal('not-found', `The git folder holds a copy for ${elsewhere}. Run "ct2 restore" there.`);
  if (!found)
    throw new Refusal(
      'not-found',
      `The git folder holds no copy of a ledger for ${ledger.project}. "ct2 init" starts one.`,
    );
  const isOther = ledger.exists(paths.ledgerId) && ledgerIdOf(ledger) !== found.id;
  if (isOther && hasTickets(ledger))
    throw new Refusal(
      'conflict',
      `This is another ledger than the one in ${found.folder}. Move ${LEDGER}/ away, then restore.`,
    );

  const copy = new Ledger(found.folder);
  const present = new Set(new Catalog(ledger).files().map(({ name }) => name));
  const isWanted = (path: string) => (isOther || !ledger.exists(path)) && !present.has(ticketFileAt(path)?.name ?? '');
  // The id comes first and the marker last, so that a restore that is cut short can be run again.
  const rank = (path: string) => Number(path === paths.protocolVersion) - Number(path === paths.ledgerId);
  const files = filesIn(copy, LEDGER)
    .filter(isWanted)
    .sort((a, b) => rank(a) - rank(b));
  if (isOther) for (const path of files.toReversed()) fs.rmSync(writablePath(ledger, path), { force: true });
  createFolders(ledger);
  for (const path of files) bringBack(ledger, nodePath.join(found.folder, path), path);
  const others = copies
    .filter((each) => each.id !== found.id && hasTickets(new Ledger(each.folder)))
    .map((each) => each.id);
  return { others, from: found.folder, files: files.length, tickets: files.filter(ticketFileAt).length };
}
