/**
 * Keeps the copy of a ledger up to date. Files are hard links, so they cost no space and follow edits in place.
 * A folder is looked into only when its time has changed, and a large one not even then if the change was ours.
 */
import fs from 'node:fs';
import nodePath from 'node:path';
import { isMissing } from '../../system/errors';
import { rename } from '../../system/files';
import type { Ledger } from '../ledger';
import { LEDGER, paths } from '../paths';
import { CLOCK_SLACK_MS, LARGE_FOLDER } from '../store/cache';
import { createFile } from '../store/disk';
import { takeWrites } from '../store/writes';
import { parseObject } from '../text/json';
import { compactTimestamp, randomHex } from '../text/stamps';
import { ledgerIdOf, shelfOf } from './place';

const LEFT_OUT = /^\.ct2\/(\.tmp|\.cache|worktrees|\.meta\/.*\.lock)(\/|$)/;
const INDEX = 'folders.json';

/** By folder: its time, how many entries it had, and which folder it was, when the copy last matched it. */
type Index = Record<string, [modifiedAt: number, entries: number, ino?: number] | undefined>;

const statOf = (file: string) => fs.lstatSync(file, { throwIfNoEntry: false });

function replaceWith(target: string, make: (staged: string) => void): void {
  const staged = `${target}.${process.pid}.part`;
  fs.mkdirSync(nodePath.dirname(target), { recursive: true });
  try {
    make(staged);
    rename(staged, target);
  } finally {
    fs.rmSync(staged, { force: true });
  }
}

export function linkOrCopy(source: string, target: string): void {
  try {
    fs.linkSync(source, target);
  } catch (error) {
    if (isMissing(error)) throw error;
    fs.cpSync(source, target, { preserveTimestamps: true, verbatimSymlinks: true, errorOnExist: true, force: false });
  }
}

class Mirror {
  constructor(
    private readonly ledger: Ledger,
    private readonly copy: string,
    readonly index: Index,
  ) {}

  /** A folder that has gone whole stays in the copy, since that is what the copy is for. */
  *entry(path: string): Generator<void> {
    if (LEFT_OUT.test(path)) return;
    const [source, target] = [this.ledger.absolute(path), nodePath.join(this.copy, path)];
    const [from, to] = [statOf(source), statOf(target)];
    if (from?.isDirectory() && !this.index[path]) yield* this.folder(path);
    if (from?.isDirectory() || to?.isDirectory() || (from && to && from.size === to.size && isSameVersion(from, to)))
      return;
    try {
      if (from) replaceWith(target, (staged) => linkOrCopy(source, staged));
      // A ledger that is being deleted has lost its id, or soon will.
      else if (to && this.ledger.exists(paths.ledgerId)) fs.rmSync(target, { force: true });
    } catch (error) {
      // Another process has moved it, and will mirror that.
      if (!isMissing(error)) throw error;
    }
    yield;
  }

  *folder(path: string): Generator<void> {
    const source = this.ledger.absolute(path);
    const stats = fs.statSync(source, { throwIfNoEntry: false });
    if (!stats) return;
    const target = nodePath.join(this.copy, path);
    fs.mkdirSync(target, { recursive: true });
    const names = fs.readdirSync(source);
    const mirrored = new Set(fs.readdirSync(target).filter((name) => !name.endsWith('.part')));
    // The files of a folder that was moved here whole still have their old change times.
    const known = this.index[path];
    const matchedAt = known?.[2] === stats.ino ? known[0] : 0;
    for (const name of names) {
      if (mirrored.delete(name) && isLinkedSince(`${source}/${name}`, matchedAt)) yield;
      else yield* this.entry(`${path}/${name}`);
    }
    for (const name of mirrored) yield* this.entry(`${path}/${name}`);
    this.index[path] = [stats.mtimeMs, names.length, stats.ino];
  }
}

/** Putting another file in its place would have renewed its change time. */
function isLinkedSince(file: string, time: number): boolean {
  const stats = statOf(file);
  return stats !== undefined && stats.isFile() && stats.nlink > 1 && stats.ctimeMs < time - CLOCK_SLACK_MS;
}

const isSameVersion = (a: fs.Stats, b: fs.Stats): boolean =>
  (a.ino === b.ino && a.dev === b.dev) || (b.nlink === 1 && a.nlink === 1 && Math.abs(a.mtimeMs - b.mtimeMs) < 1);

export interface BackupOptions {
  /** Files that a watcher saw change. */
  changed?: Iterable<string>;
  /** Compare every file, whatever the folders' times say. */
  thorough?: boolean;
}

/** Yields after each file, so that a caller can spread the work out. A ledger that was only ever read gets no copy. */
export function* backUp(ledger: Ledger, { changed = [], thorough }: BackupOptions = {}): Generator<void> {
  const writes = takeWrites(ledger);
  const touched = new Set([...writes.paths, ...changed].filter((path) => !LEFT_OUT.test(path)));
  const shelf = ledger.exists(paths.protocolVersion) ? shelfOf(ledger) : undefined;
  if (shelf && touched.size > 0 && !ledger.exists(paths.ledgerId))
    createFile(ledger, paths.ledgerId, `${compactTimestamp()}-${String(Date.now()).slice(-3)}${randomHex()}\n`);
  const id = shelf && ledgerIdOf(ledger);
  if (!id) return;

  const copy = nodePath.join(shelf, id);
  const indexFile = nodePath.join(copy, INDEX);
  const before = !thorough && fs.existsSync(indexFile) ? fs.readFileSync(indexFile, 'utf8') : '';
  const mirror = new Mirror(ledger, copy, (parseObject(before) ?? {}) as Index);
  const { index } = mirror;
  for (const path of [LEDGER, ...touched]) yield* mirror.entry(path);
  for (const [folder, [then, entries, ino] = [0, 0]] of Object.entries(index)) {
    const now = ledger.modifiedAt(folder);
    if (now === then || now === undefined || !folder.startsWith(LEDGER) || folder.includes('..')) continue;
    if (entries > LARGE_FOLDER && writes.folderTimes.get(folder) === then) index[folder] = [now, entries, ino];
    else yield* mirror.folder(folder);
  }
  const after = JSON.stringify(index);
  if (after !== before) replaceWith(indexFile, (staged) => fs.writeFileSync(staged, after));
}

export const backUpNow = (ledger: Ledger, options?: BackupOptions): void => void [...backUp(ledger, options)];
