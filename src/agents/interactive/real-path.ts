import fs from 'node:fs';
import path from 'node:path';
import { errnoOf } from '../../system/errors';
import { wayInside } from '../../system/files';

/** The path cannot be followed to its end, but its start can. */
const DEAD_ENDS = ['ENOENT', 'ENOTDIR', 'EACCES', 'ENAMETOOLONG'];

/** Where a write to this absolute path would land, though the file, or what a link points at, does not exist yet. */
export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch (error) {
    if (!DEAD_ENDS.includes(errnoOf(error) ?? '') || path.dirname(file) === file) throw error;
  }
  const folder = realPath(path.dirname(file));
  const entry = path.join(folder, path.basename(file));
  const target = linkTarget(entry);
  return target === undefined ? entry : realPathFrom(folder, target);
}

function linkTarget(file: string): string | undefined {
  try {
    return fs.readlinkSync(file);
  } catch {
    return undefined;
  }
}

/** Not by `path.resolve`, which would cancel `link/..` before the link is followed. */
export const realPathFrom = (folder: string, file: string): string =>
  realPath(path.isAbsolute(file) ? file : folder + path.sep + file);

/** The way from a folder down to a real path, with `/`. Undefined if it lies elsewhere. */
export function wayWithin(folder: string, real: string): string | undefined {
  return wayInside(realPath(folder), real);
}
