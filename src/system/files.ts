import fs from 'node:fs';
import path from 'node:path';
import { createHash } from 'node:crypto';
import { errnoOf, isMissing } from './errors';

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

const realPathOf = (folder: string): string => (fs.existsSync(folder) ? fs.realpathSync.native(folder) : folder);

/** Whatever links lie on the way to them. */
export const isSameFolder = (a: string, b: string): boolean => isSamePath(realPathOf(a), realPathOf(b));

/** The way from a folder to a file, with `/` on every system. */
export const wayFrom = (folder: string, file: string): string => path.relative(folder, file).replaceAll(path.sep, '/');

/** The same, or undefined where the file lies outside the folder. Links are not followed. */
export function wayInside(folder: string, file: string): string | undefined {
  const way = wayFrom(folder, file);
  return way.split('/')[0] === '..' || path.isAbsolute(way) ? undefined : way;
}

/** Undefined where there is nothing. A link is not followed. */
export function lstatOf(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

const CHUNK_BYTES = 1024 * 1024;

/** A file's bytes in pieces, or a link's target. Each piece lasts until the next is asked for. */
function* chunksOf(file: string): Generator<Buffer, void, void> {
  const stats = fs.lstatSync(file);
  if (stats.isSymbolicLink()) return yield fs.readlinkSync(file, 'buffer');
  const [descriptor, buffer] = [fs.openSync(file, 'r'), Buffer.allocUnsafe(Math.min(stats.size + 1, CHUNK_BYTES))];
  try {
    for (let length; (length = fs.readSync(descriptor, buffer)) > 0;) yield buffer.subarray(0, length);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The hash of a file's bytes after a prefix. */
export function hashFile(file: string, algorithm = 'sha256', prefix = ''): string {
  const hash = createHash(algorithm).update(prefix);
  for (const chunk of chunksOf(file)) hash.update(chunk);
  return hash.digest('hex');
}

/** Whether both are plain files with the same bytes, or links with the same target. */
export function haveSameBytes(a: string, b: string): boolean {
  const [first, second] = [lstatOf(a), lstatOf(b)];
  const areAlike = (first?.isFile() && second?.isFile()) || (first?.isSymbolicLink() && second?.isSymbolicLink());
  return !!areAlike && first?.size === second?.size && hashFile(a) === hashFile(b);
}

/** With its mode and times, and a link as a link. It never replaces a file. */
export const copyExactly = (source: string, target: string): void =>
  fs.cpSync(source, target, { preserveTimestamps: true, verbatimSymlinks: true, errorOnExist: true, force: false });

export function linkOrCopy(source: string, target: string): void {
  try {
    fs.linkSync(source, target);
  } catch (error) {
    if (isMissing(error)) throw error;
    copyExactly(source, target);
  }
}

/** The files and links at or under a path, relative to `root`. Links are not followed. */
export function filesUnder(root: string, entry: string, isSkipped?: (path: string) => boolean): string[] {
  const stats = isSkipped?.(entry) ? undefined : lstatOf(path.join(root, entry));
  if (!stats?.isDirectory()) return stats ? [entry] : [];
  return fs.readdirSync(path.join(root, entry)).flatMap((name) => {
    const child = path.posix.join(entry, name);
    // Passing over it would let it be deleted unseen.
    if (name.includes('\uFFFD') && !lstatOf(path.join(root, child)))
      throw new Error(`The name of ${path.join(root, child)} is not valid UTF-8. Rename it, and try again.`);
    return filesUnder(root, child, isSkipped);
  });
}

/** The folders above a path, outermost first. */
export const foldersAbove = (file: string): string[] =>
  [...file.matchAll(/\/(?=.)/gs)].map(({ index }) => file.slice(0, index));
