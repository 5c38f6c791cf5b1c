/**
 * The parts of the ledger that are never an agent's to write, as they were before a step. It is kept on disk, so that it
 * outlives a supervisor that is killed. Other `ct2` processes go on working during a step, and note each such write in
 * a write log. A change with no note is the agent's.
 */
import fs from 'node:fs';
import { baseName, paths } from '../model/paths';
import { type Ledger, MAX_LOG_BYTES, type WritableLedger } from '../reader/ledger';
import { removeFile, replaceFile } from '../store/disk';
import { GUARDED_FOLDERS } from '../store/writes';
import { parseObject } from '../text/json';
import { ticketFileAt } from '../tickets/ticket';
import { activityPath, type AgentActivity, listActivities } from './activity';

/** The text of this many of the newest files is held, so that they can be put back. */
const HELD_FILES = 1000;

export interface StepSnapshot {
  /** The length of the write log. */
  seen: number;
  /** By path: what tells a file from any later one. */
  marks: Record<string, string>;
  texts: Record<string, string | undefined>;
}

type Owner = Pick<AgentActivity, 'role' | 'ticket'>;

const snapshotPath = (owner: Owner): string => `${paths.stepSnapshots}/${baseName(activityPath(owner))}`;
const readWriteLog = (ledger: Ledger): string => ledger.readIfAble(paths.writeLog, MAX_LOG_BYTES) ?? '';
const statsOf = (file: string) => fs.lstatSync(file, { throwIfNoEntry: false });
const markOf = (stats?: fs.Stats): string | undefined => stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;

function guardedFiles(ledger: Ledger): Map<string, fs.Stats> {
  const files = new Map<string, fs.Stats>();
  for (const folder of GUARDED_FOLDERS) {
    const absolute = ledger.absolute(folder);
    for (const name of ledger.list(folder)) {
      const stats = name.startsWith('.') ? undefined : statsOf(`${absolute}/${name}`);
      if (stats) files.set(`${folder}/${name}`, stats);
    }
  }
  return files;
}

/** Needs the lock. */
export function takeSnapshot(ledger: WritableLedger, owner: Owner): StepSnapshot {
  const files = [...guardedFiles(ledger)].sort(([, a], [, b]) => b.mtimeMs - a.mtimeMs);
  const isHeld = (path: string, age: number) =>
    age < HELD_FILES ||
    path.startsWith(paths.settings) ||
    baseName(path).startsWith(`${owner.ticket}-`) ||
    (ticketFileAt(path)?.state ?? 'done') !== 'done';
  const held = files.map(([path]) => path).filter(isHeld);
  const snapshot = {
    seen: readWriteLog(ledger).length,
    marks: Object.fromEntries(files.map(([path, stats]) => [path, markOf(stats)!])),
    texts: Object.fromEntries(held.map((path) => [path, ledger.readIfAble(path)])),
  };
  replaceFile(ledger, snapshotPath(owner), JSON.stringify(snapshot));
  return snapshot;
}

export function savedSnapshot(ledger: Ledger, owner: Owner): StepSnapshot | undefined {
  const snapshot = parseObject(ledger.readIfAble(snapshotPath(owner), MAX_LOG_BYTES)) as
    Partial<StepSnapshot> | undefined;
  return snapshot?.marks && snapshot.texts ? (snapshot as StepSnapshot) : undefined;
}

export const discardSnapshot = (ledger: WritableLedger, owner: Owner): void =>
  void removeFile(ledger, snapshotPath(owner));

function unlogged(ledger: Ledger, { seen, marks }: StepSnapshot, files: Map<string, fs.Stats | undefined>): string[] {
  const excused = new Set(readWriteLog(ledger).slice(seen).split('\n'));
  return [...files].flatMap(([path, stats]) => (excused.has(path) || marks[path] === markOf(stats) ? [] : path));
}

/** What has been added, changed or removed since, and not by `ct2`. */
export const unexpectedChanges = (ledger: Ledger, snapshot: StepSnapshot): string[] =>
  unlogged(
    ledger,
    snapshot,
    new Map([...Object.keys(snapshot.marks).map((path) => [path, undefined] as const), ...guardedFiles(ledger)]),
  );

/** Those of these files that an agent may have written, in a step that has not been checked yet. */
export function suspectFiles(ledger: Ledger, files: string[]): string[] {
  const now = new Map(files.map((path) => [path, statsOf(ledger.absolute(path))]));
  return listActivities(ledger)
    .flatMap((activity) => savedSnapshot(ledger, activity) ?? [])
    .flatMap((snapshot) => unlogged(ledger, snapshot, now));
}
