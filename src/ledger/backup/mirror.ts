/**
 * Keeps the backup of a ledger up to date. Files are hard links, so they cost no space and follow edits in place.
 * A folder is looked into only when it has changed, and a large one not even then if the change was ours.
 * What has vanished from the ledger stays in the backup, and is noted as missing.
 */
import nodePath from 'node:path';
import fs from 'node:fs';
import { describeError, isMissing } from '../../system/errors';
import { haveSameBytes, linkOrCopy, lstatOf, rename } from '../../system/files';
import { baseName, idOf, LEDGER, paths } from '../model/paths';
import { STATES } from '../model/vocabulary';
import { type Backup, backupRootOf, filesIn, isBackedUp, isRecord, ownBackup } from '../reader/backup-place';
import { CLOCK_SLACK_MS, LARGE_FOLDER } from '../reader/cache';
import { Ledger } from '../reader/ledger';
import { createFile } from '../store/disk';
import { openForWriting } from '../store/lock';
import { takeWrites, type Writes } from '../store/writes';
import { parseObject } from '../text/json';
import { compactTimestamp, generatedId, randomHex } from '../text/stamps';
import { readTicket, ticketFileAt } from '../tickets/ticket';

interface MirrorState {
  /** By folder: its time, how many entries it had, and which folder it was, when the backup last matched it. */
  folders: Record<string, [modifiedAt: number, entries: number, ino: number] | undefined>;
  /** The records that only the backup has. */
  missing: string[];
}

const STATE_FILE = 'state.json';
/** Where other CT2 tools move a file, and may rewrite it on the way. */
const MOVING_AREAS = [[...STATES.map(paths.state), paths.dropped], [paths.inbox], [paths.decisions], [paths.canvases]];

export function readMirrorState({ folder }: Backup): MirrorState {
  const file = nodePath.join(folder, STATE_FILE);
  const saved = fs.existsSync(file) ? parseObject(fs.readFileSync(file, 'utf8')) : undefined;
  return { folders: {}, missing: [], ...saved };
}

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

const isOneFile = (a?: fs.Stats, b?: fs.Stats): boolean => !!a && !!b && a.ino === b.ino && a.dev === b.dev;
const looksAlike = (a: fs.Stats, b: fs.Stats): boolean => a.size === b.size && Math.abs(a.mtimeMs - b.mtimeMs) < 1;
const areaOf = (path: string) => MOVING_AREAS.find((area) => area.some((folder) => path.startsWith(`${folder}/`)));

/** Putting another file in its place would have renewed its change time. */
function isLinkedSince(file: string, time: number): boolean {
  const stats = lstatOf(file);
  return stats !== undefined && stats.isFile() && stats.nlink > 1 && stats.ctimeMs < time - CLOCK_SLACK_MS;
}

class Mirror {
  readonly notes: string[] = [];
  private readonly missing: Set<string>;
  private readonly arrived: { path: string; stats: fs.Stats }[] = [];
  private readonly asideFolder = `replaced/${generatedId('files')}`;
  private canLink = true;

  constructor(
    private readonly ledger: Ledger,
    private readonly backup: Backup,
    private readonly state: MirrorState,
    private readonly writes: Writes,
  ) {
    this.missing = new Set(state.missing);
  }

  *update(touched: string[], thorough: boolean): Generator<void> {
    const { ledger, state, writes } = this;
    // The id never changes, so it shows whether links still hold. After `cp -r`, none does.
    const isLinked = () => isOneFile(lstatOf(ledger.absolute(paths.ledgerId)), lstatOf(this.locate(paths.ledgerId)));
    if (thorough || !isLinked()) {
      state.folders = {};
      yield* this.entry(paths.ledgerId);
      this.canLink = isLinked();
    }
    for (const path of [LEDGER, ...touched]) yield* this.entry(path);
    for (const [folder, [then, entries, ino] = [0, 0, 0]] of Object.entries(state.folders)) {
      const now = folder.startsWith(LEDGER) && !folder.includes('..') ? lstatOf(ledger.absolute(folder)) : undefined;
      if (!now?.isDirectory()) delete state.folders[folder];
      else if (now.ino === ino && entries > LARGE_FOLDER && writes.folderTimes.get(folder) === then)
        state.folders[folder] = [now.mtimeMs, entries, ino];
      else if (now.ino !== ino || now.mtimeMs !== then) yield* this.folder(folder);
    }
    state.missing = this.stillMissing();
  }

  private locate(path: string): string {
    return nodePath.join(this.backup.folder, path);
  }

  private *entry(path: string): Generator<void> {
    if (!isBackedUp(path)) return;
    const [from, to] = [lstatOf(this.ledger.absolute(path)), lstatOf(this.locate(path))];
    try {
      if (!from && to && this.writes.removed.has(path)) fs.rmSync(this.locate(path), { force: true });
      else if (!from) for (const file of filesIn(this.backup, path)) this.missing.add(file);
      else if (to && to.isDirectory() !== from.isDirectory()) this.setAside(path);
      if (from && !from.isDirectory()) this.file(path, from, to?.isDirectory() ? undefined : to);
    } catch (error) {
      // Another process has moved it, and will mirror that.
      if (!isMissing(error)) throw error;
    }
    if (from?.isDirectory() && !this.state.folders[path]) yield* this.folder(path);
    yield;
  }

  private file(path: string, from: fs.Stats, to: fs.Stats | undefined): void {
    if (isOneFile(from, to) || (to && !this.canLink && looksAlike(from, to))) return;
    const [source, target] = [this.ledger.absolute(path), this.locate(path)];
    const isMadeAnew = to && isRecord(path) && (this.missing.has(path) || this.writes.remade.has(path));
    if (isMadeAnew && !haveSameBytes(source, target))
      this.notes.push(`${path} had been deleted, and is now a new file. The old one is kept as ${this.setAside(path)}`);
    replaceWith(target, (staged) => linkOrCopy(source, staged));
    this.arrived.push({ path, stats: from });
  }

  private *folder(path: string): Generator<void> {
    const source = this.ledger.absolute(path);
    const stats = lstatOf(source);
    if (!stats?.isDirectory()) return;
    fs.mkdirSync(this.locate(path), { recursive: true });
    const names = fs.readdirSync(source);
    const mirrored = new Set(fs.readdirSync(this.locate(path)));
    // The files of a folder that was moved here whole still have their old change times.
    const known = this.state.folders[path];
    const matchedAt = known?.[2] === stats.ino ? known[0] : 0;
    for (const name of names) {
      if (mirrored.delete(name) && isLinkedSince(`${source}/${name}`, matchedAt)) yield;
      else yield* this.entry(`${path}/${name}`);
    }
    for (const name of mirrored) yield* this.entry(`${path}/${name}`);
    this.state.folders[path] = [stats.mtimeMs, names.length, stats.ino];
  }

  /** Out of the way of a restore, and still on disk. Returns where it is now. */
  private setAside(path: string): string {
    const target = this.locate(`${this.asideFolder}/${path}`);
    fs.mkdirSync(nodePath.dirname(target), { recursive: true });
    rename(this.locate(path), target);
    return target;
  }

  /** A file that a person or another tool moved within the ledger is not missing. */
  private stillMissing(): string[] {
    if (this.missing.size === 0) return [];
    const inodes = new Set(this.arrived.map(({ stats }) => stats.ino));
    const byName = new Map(this.arrived.map(({ path }) => [baseName(path), path]));
    const isMovedTo = (path: string, twin: string | undefined) =>
      twin !== undefined &&
      (areaOf(path) ? areaOf(path) === areaOf(twin) : haveSameBytes(this.locate(path), this.locate(twin)));
    // A ticket that was saved and then renamed is another file, with its id and its time of creation.
    const identityOf = (path: string) => {
      const file = ticketFileAt(path);
      const created = file && readTicket(new Ledger(this.backup.folder), file)?.front.text('created');
      return created && `${file.id} ${created}`;
    };
    const byId = new Map(
      this.arrived.flatMap(({ path }) => (ticketFileAt(path) ? [[idOf(baseName(path)), path]] : [])),
    );
    const isRenamed = (path: string, twin = byId.get(idOf(baseName(path)))) =>
      twin !== undefined && identityOf(path) !== undefined && identityOf(path) === identityOf(twin);
    return [...this.missing].sort().filter((path) => {
      const stats = lstatOf(this.locate(path));
      if (!stats || !isRecord(path) || lstatOf(this.ledger.absolute(path))) return false;
      const hasMoved =
        (stats.nlink > 1 && inodes.has(stats.ino)) || isMovedTo(path, byName.get(baseName(path))) || isRenamed(path);
      if (hasMoved) this.setAside(path);
      return !hasMoved;
    });
  }
}

export interface BackupOptions {
  /** Files that a watcher saw change. */
  changed?: Iterable<string>;
  /** Compare every file, whatever the folders' times say. */
  thorough?: boolean;
}

/**
 * Yields after each file, so that a caller can spread the work out, and returns what a person should know.
 * A ledger that was only ever read gets no backup.
 */
export function* backUp(
  ledger: Ledger,
  { changed = [], thorough = false }: BackupOptions = {},
): Generator<void, string[]> {
  const writes = takeWrites(ledger);
  const touched = [...new Set([...writes.paths, ...changed])].filter(isBackedUp);
  if (!ledger.exists(paths.protocolVersion) || !backupRootOf(ledger)) return [];
  if (touched.length > 0 && !ledger.exists(paths.ledgerId)) {
    const id = ownBackup(ledger)?.id ?? `${compactTimestamp()}-${String(Date.now()).slice(-3)}${randomHex()}`;
    createFile(openForWriting(ledger, { anyProtocol: true }), paths.ledgerId, `${id}\n`);
  }
  const backup = ownBackup(ledger);
  if (!backup) return [];

  const state = readMirrorState(backup);
  const before = JSON.stringify(state);
  const mirror = new Mirror(ledger, backup, state, writes);
  yield* mirror.update(touched, thorough);
  const after = JSON.stringify(state);
  if (after !== before)
    replaceWith(nodePath.join(backup.folder, STATE_FILE), (staged) => fs.writeFileSync(staged, after));
  return mirror.notes;
}

/** Returns warnings. A backup that cannot be written fails no command. */
export function backUpNow(ledger: Ledger, options?: BackupOptions): string[] {
  try {
    for (const steps = backUp(ledger, options); ;) {
      const { done, value } = steps.next();
      if (done) return value;
    }
  } catch (error) {
    return [`The ledger's backup in the git folder is behind. ${describeError(error)}`];
  }
}
