import fs from 'node:fs';
import path from 'node:path';
import { errnoOf } from './errors';

/** What Windows answers while a virus scanner or an indexer has the file open. */
const HELD = ['EPERM', 'EBUSY', ...(process.platform === 'win32' ? ['EACCES'] : [])];
const LONGEST_PAUSE_MS = 2048;

export const pause = (milliseconds: number): void =>
  void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/** Waits up to about four seconds for another program to let go of a file. */
function onceFree(change: () => void): void {
  for (let milliseconds = 1; ; milliseconds *= 2) {
    try {
      return change();
    } catch (error) {
      if (milliseconds > LONGEST_PAUSE_MS || !HELD.includes(errnoOf(error) ?? '')) throw error;
      pause(milliseconds);
    }
  }
}

export const rename = (from: string, to: string): void => onceFree(() => fs.renameSync(from, to));
export const remove = (file: string): void => onceFree(() => fs.rmSync(file, { force: true }));

/** On Windows, whatever their case and separators. */
export const isSamePath = (a: string, b: string): boolean => path.relative(a, b) === '';

/** The way from a folder to a file, with `/` on every system. */
export const wayFrom = (folder: string, file: string): string => path.relative(folder, file).replaceAll(path.sep, '/');

/** The same, or undefined where the file lies outside the folder. Links are not followed. */
export function wayInside(folder: string, file: string): string | undefined {
  const way = wayFrom(folder, file);
  return way.split('/')[0] === '..' || path.isAbsolute(way) ? undefined : way;
}
