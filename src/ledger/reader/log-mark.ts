/** Tells a log that was appended to from one that was replaced or rewritten, without reading it again. */
import fs from 'node:fs';

const ENDING_BYTES = 1024;

export interface LogMark {
  size: number;
  ino: number;
  mtimeMs: number;
  /** Its last bytes. */
  ending: string;
}

const NO_LOG: LogMark = { size: 0, ino: 0, mtimeMs: 0, ending: '' };

function bytesBefore(file: string, end: number): string {
  const descriptor = fs.openSync(file, 'r');
  try {
    const bytes = Buffer.alloc(Math.min(end, ENDING_BYTES));
    fs.readSync(descriptor, bytes, 0, bytes.length, end - bytes.length);
    return bytes.toString('base64');
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The log as it is now, and whether all that was read of it at `before` still holds. */
export function markLog(file: string, before = NO_LOG): { mark: LogMark; onlyGrew: boolean } {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return { mark: NO_LOG, onlyGrew: before.size === 0 };
  const { size, ino, mtimeMs } = stats;
  if (size === before.size && ino === before.ino && mtimeMs === before.mtimeMs) return { mark: before, onlyGrew: true };
  const onlyGrew =
    before.size === 0 || (ino === before.ino && size > before.size && bytesBefore(file, before.size) === before.ending);
  return { mark: { size, ino, mtimeMs, ending: bytesBefore(file, size) }, onlyGrew };
}
