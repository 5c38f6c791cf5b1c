/**
 * The parts of the ledger that are never an agent's to write, as they were before a step. It is kept on disk, so that it
 * outlives a supervisor that is killed. With the step's log of our own writes, it tells what each file should hold now.
 */
import fs from 'node:fs';
import { applyPatch, structuredPatch } from 'diff';
import { baseName, paths } from '../model/paths';
import { type Ledger, MAX_LOG_BYTES, type WritableLedger } from '../reader/ledger';
import { removeFile, replaceFile } from '../store/disk';
import { GUARDED_FOLDERS, isGuarded, type LoggedWrite, readWriteLog, writeLogOf } from '../store/write-log';
import { parseObject } from '../text/json';
import { ticketFileAt } from '../tickets/ticket';
import { activityPath, type AgentActivity, listActivities } from './activity';

/** The text of this many of the newest files is held, so that they can be put back. */
const HELD_FILES = 1000;
const MOST_PATCH_EDITS = 2000;

export interface StepSnapshot {
  /** Only in a snapshot of release 0.1.0: the length of its one write log. */
  seen?: number;
  /** By path: what tells a file from any later one. */
  marks: Record<string, string>;
  texts: Record<string, string | undefined>;
}

/** A guarded file that is not as we left it. */
export interface Discrepancy {
  path: string;
  /** Undefined where there should be no file, and where its text was not held. */
  expected?: string;
  canRestore: boolean;
}

type Owner = Pick<AgentActivity, 'role' | 'ticket'>;

const snapshotPath = (owner: Owner): string => `${paths.stepSnapshots}/${baseName(activityPath(owner))}`;
const statsOf = (file: string) => fs.lstatSync(file, { throwIfNoEntry: false });
const markOf = (stats?: fs.Stats): string | undefined => stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;

const guardedFiles = (ledger: Ledger): string[] =>
  GUARDED_FOLDERS.flatMap((folder) => ledger.list(folder).map((name) => `${folder}/${name}`)).filter(isGuarded);

/** Needs the lock. */
export function takeSnapshot(ledger: WritableLedger, owner: Owner): StepSnapshot {
  replaceFile(ledger, writeLogOf(snapshotPath(owner)), '');
  const files = guardedFiles(ledger)
    .flatMap((path) => {
      const stats = statsOf(ledger.absolute(path));
      return stats ? { path, stats } : [];
    })
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  const isHeld = (path: string, age: number) =>
    age < HELD_FILES ||
    path.startsWith(paths.settings) ||
    baseName(path).startsWith(`${owner.ticket}-`) ||
    (ticketFileAt(path)?.state ?? 'done') !== 'done';
  const held = files.map(({ path }) => path).filter(isHeld);
  const snapshot = {
    marks: Object.fromEntries(files.map(({ path, stats }) => [path, markOf(stats)!])),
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

export function discardSnapshot(ledger: WritableLedger, owner: Owner): void {
  for (const path of [snapshotPath(owner), writeLogOf(snapshotPath(owner))]) removeFile(ledger, path);
}

/** Whether the change of a file from one text to another is one that anybody may make. */
export type FreeEdit = (path: string, before: string, after: string) => boolean;

/** Our write may have been made on top of somebody's edit. Then only our own lines are taken over. */
function afterOurWrite(expected: string | undefined, { path, before, after }: LoggedWrite, isFree: FreeEdit) {
  if (expected === before || after === undefined) return after;
  if (expected === undefined) return before === undefined ? after : undefined;
  if (before === undefined || isFree(path, expected, before)) return after;
  const patch = structuredPatch('', '', before, after, '', '', { context: 0, maxEditLength: MOST_PATCH_EDITS });
  return (patch && applyPatch(expected, patch)) || expected;
}

/** By path, what each file that we have written during the step should hold. */
function replayWrites(ledger: Ledger, owner: Owner, { marks, texts }: StepSnapshot, isFree: FreeEdit) {
  const written = new Map<string, string | undefined>();
  for (const write of readWriteLog(ledger, writeLogOf(snapshotPath(owner)))) {
    const { path, from, before } = write;
    const source = from ?? path;
    const isUnknown = !isGuarded(source) || (source in marks && texts[source] === undefined);
    const expected = written.has(source) ? written.get(source) : isUnknown ? before : texts[source];
    if (from) written.set(from, undefined);
    written.set(path, from ? expected : afterOurWrite(expected, write, isFree));
  }
  return written;
}

/** Those of the guarded files, or of `only`, that differ from what the snapshot and our own writes account for. */
export function discrepancies(
  ledger: Ledger,
  owner: Owner,
  snapshot: StepSnapshot,
  { only, isFree = () => false }: { only?: string[]; isFree?: FreeEdit } = {},
): Discrepancy[] {
  const { seen, marks, texts } = snapshot;
  const listed = only ?? [...Object.keys(marks), ...guardedFiles(ledger)];
  const written = replayWrites(ledger, owner, snapshot, isFree);
  const oldLog = seen === undefined ? undefined : ledger.readIfAble(paths.oldWriteLog, MAX_LOG_BYTES);
  const excused = new Set(oldLog?.slice(seen).split('\n'));
  return [...new Set([...listed, ...(only ? [] : written.keys())])].flatMap((path) => {
    const mark = markOf(statsOf(ledger.absolute(path)));
    if (!isGuarded(path) || excused.has(path) || (!written.has(path) && marks[path] === mark)) return [];
    const [expected, now] = [written.has(path) ? written.get(path) : texts[path], ledger.readIfAble(path)];
    const canRestore = written.has(path) || !(path in marks) || expected !== undefined;
    const isSound =
      expected === undefined
        ? canRestore && !mark
        : now !== undefined && (now === expected || isFree(path, expected, now));
    return isSound ? [] : { path, expected, canRestore };
  });
}

/** Those of these files that an agent may have written, in a step that has not been checked yet. */
export function suspectFiles(ledger: Ledger, only: string[]): string[] {
  return listActivities(ledger).flatMap((activity) => {
    const snapshot = savedSnapshot(ledger, activity);
    return snapshot ? discrepancies(ledger, activity, snapshot, { only }).map(({ path }) => path) : [];
  });
}
