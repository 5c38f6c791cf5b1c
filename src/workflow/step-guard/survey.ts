/**
 * The parts of the ledger that are never an agent's to write, as they were before a step. It is kept on disk, so that it
 * outlives a supervisor that is killed. Other `ct2` processes go on working during a step, and note each such write in
 * a witness log. A change with no note is the agent's.
 */
import fs from 'node:fs';
import { type Ledger, MAX_LOG_BYTES } from '../../ledger/ledger';
import { ticketFileAt } from '../../ledger/live/ledger-index';
import { baseName, paths } from '../../ledger/paths';
import { type Activity, activityPath, listActivities } from '../../ledger/records/activity';
import { removeFile, replaceFile } from '../../ledger/store/disk';
import { GUARDED_FOLDERS } from '../../ledger/store/writes';
import { parseObject } from '../../ledger/text/json';

/** The text of this many of the newest files is held, so that they can be put back. */
const HELD_FILES = 1000;

export interface Survey {
  /** The length of the witness log. */
  seen: number;
  /** By path: what tells a file from any later one. */
  marks: Record<string, string>;
  texts: Record<string, string | undefined>;
}

type Owner = Pick<Activity, 'role' | 'ticket'>;

const surveyPath = (owner: Owner): string => `${paths.surveys}/${baseName(activityPath(owner))}`;
const witnessed = (ledger: Ledger): string => ledger.readIfAble(paths.witness, MAX_LOG_BYTES) ?? '';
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
export function takeSurvey(ledger: Ledger, owner: Owner): Survey {
  const files = [...guardedFiles(ledger)].sort(([, a], [, b]) => b.mtimeMs - a.mtimeMs);
  const isHeld = (path: string, age: number) =>
    age < HELD_FILES ||
    path.startsWith(paths.settings) ||
    baseName(path).startsWith(`${owner.ticket}-`) ||
    (ticketFileAt(path)?.state ?? 'done') !== 'done';
  const held = files.map(([path]) => path).filter(isHeld);
  const survey = {
    seen: witnessed(ledger).length,
    marks: Object.fromEntries(files.map(([path, stats]) => [path, markOf(stats)!])),
    texts: Object.fromEntries(held.map((path) => [path, ledger.readIfAble(path)])),
  };
  replaceFile(ledger, surveyPath(owner), JSON.stringify(survey));
  return survey;
}

export function savedSurvey(ledger: Ledger, owner: Owner): Survey | undefined {
  const survey = parseObject(ledger.readIfAble(surveyPath(owner), MAX_LOG_BYTES)) as Partial<Survey> | undefined;
  return survey?.marks && survey.texts ? (survey as Survey) : undefined;
}

export const discardSurvey = (ledger: Ledger, owner: Owner): void => void removeFile(ledger, surveyPath(owner));

function unwitnessed(ledger: Ledger, { seen, marks }: Survey, files: Map<string, fs.Stats | undefined>): string[] {
  const excused = new Set(witnessed(ledger).slice(seen).split('\n'));
  return [...files].flatMap(([path, stats]) => (excused.has(path) || marks[path] === markOf(stats) ? [] : path));
}

/** What has been added, changed or removed since, and not by `ct2`. */
export const strangeChanges = (ledger: Ledger, survey: Survey): string[] =>
  unwitnessed(
    ledger,
    survey,
    new Map([...Object.keys(survey.marks).map((path) => [path, undefined] as const), ...guardedFiles(ledger)]),
  );

/** Those of these files that an agent may have written, in a step that has not been checked yet. */
export function suspectFiles(ledger: Ledger, files: string[]): string[] {
  const now = new Map(files.map((path) => [path, statsOf(ledger.absolute(path))]));
  return listActivities(ledger)
    .flatMap((activity) => savedSurvey(ledger, activity) ?? [])
    .flatMap((survey) => unwitnessed(ledger, survey, now));
}
