/** The one write path. A reader sees a file whole or not at all, and no write lands outside the ledger. */
import fs from 'node:fs';
import nodePath from 'node:path';
import { errnoOf, isMissing } from '../../system/errors';
import { remove, rename, wayInside } from '../../system/files';
import { LEDGER, paths } from '../model/paths';
import { Refusal } from '../model/problem';
import type { WritableLedger } from '../reader/ledger';
import { randomHex } from '../text/stamps';
import { removeInBackup, renameInBackup, reviveLog } from './follow-backup';
import { logWrite } from './write-log';
import { noteRemoval, noteWrite } from './writes';

type Content = string | Buffer;

const { O_APPEND, O_CREAT, O_NOFOLLOW, O_RDWR, COPYFILE_EXCL } = fs.constants;
const NO_HARD_LINKS = new Set(['EPERM', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EXDEV']);

function realFolder(folder: string): string {
  try {
    return fs.realpathSync.native(folder);
  } catch (error) {
    if (!isMissing(error)) throw error;
    return nodePath.join(realFolder(nodePath.dirname(folder)), nodePath.basename(folder));
  }
}

function confined(ledger: WritableLedger, path: string): string {
  noteWrite(ledger, path);
  const file = ledger.absolute(path);
  if (wayInside(realFolder(ledger.absolute(LEDGER)), realFolder(nodePath.dirname(file))) !== undefined) return file;
  throw new Refusal('conflict', `${path} leads outside the ledger. Replace the link on its way with a real folder.`);
}

/** The absolute path of a file that may be written. Its folder is made if need be. */
export function writablePath(ledger: WritableLedger, path: string): string {
  const file = confined(ledger, path);
  fs.mkdirSync(nodePath.dirname(file), { recursive: true });
  return file;
}

export const stagingPath = (): string => `${paths.staging}/${process.pid}-${randomHex()}.staged`;

/** The process that staged a file, from its name. */
export const stagedBy = (name: string): number | undefined =>
  Number(/^(\d+)-\w{8}\.staged$/.exec(name)?.[1]) || undefined;

/** Lends a complete file in `.tmp/`. Locks mean nothing after a power cut, so they skip the flush. */
export function withStaged<T>(
  ledger: WritableLedger,
  content: Content,
  use: (staged: string) => T,
  { flush = true }: { flush?: boolean } = {},
): T {
  const staged = writablePath(ledger, stagingPath());
  try {
    fs.writeFileSync(staged, content, { flag: 'wx', flush });
    return use(staged);
  } finally {
    discard(staged);
  }
}

/** Staged files of this process that it could not remove. */
export const undiscarded = new Set<string>();

/** Failing here would hide what became of the write, or lose a lock that was just taken. */
function discard(staged: string): void {
  try {
    fs.rmSync(staged, { force: true });
  } catch {
    undiscarded.add(nodePath.basename(staged));
  }
}

/** False when the target exists. */
export function linkExclusively(source: string, target: string): boolean {
  try {
    try {
      fs.linkSync(source, target);
    } catch (error) {
      if (!NO_HARD_LINKS.has(errnoOf(error) ?? '')) throw error;
      fs.copyFileSync(source, target, COPYFILE_EXCL);
    }
    return true;
  } catch (error) {
    if (errnoOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** `expected` is the text that the edit was made from. An editor takes no lock, so it is compared at the last moment. */
export function replaceFile(ledger: WritableLedger, path: string, content: Content, expected?: string): void {
  const target = writablePath(ledger, path);
  withStaged(ledger, content, (staged) => {
    const old = fs.statSync(target, { throwIfNoEntry: false });
    if (old) fs.chmodSync(staged, old.mode);
    if (expected !== undefined && ledger.read(path) !== expected) {
      throw new Refusal('conflict', `${path} changed just now, so it was left alone. Try again.`);
    }
    logWrite(ledger, { path, staged }, () => rename(staged, target));
  });
}

/** False when the file exists. Of several writers exactly one succeeds. */
export function createFile(ledger: WritableLedger, path: string, content: Content): boolean {
  const target = writablePath(ledger, path);
  return withStaged(ledger, content, (staged) =>
    logWrite(ledger, { path, staged }, () => linkExclusively(staged, target)),
  );
}

/** Like `createFile`, for a library that wants to write the file itself. */
export function createFileWith(ledger: WritableLedger, path: string, write: (file: string) => void): boolean {
  const target = writablePath(ledger, path);
  return withStaged(ledger, '', (staged) => {
    write(staged);
    return linkExclusively(staged, target);
  });
}

export function assertFree(ledger: WritableLedger, path: string): void {
  if (fs.lstatSync(writablePath(ledger, path), { throwIfNoEntry: false })) {
    throw new Refusal('conflict', `${path} already exists, so nothing was moved. Rename one of the two files.`);
  }
}

export function assertPlainFile(ledger: WritableLedger, path: string): void {
  if (fs.lstatSync(writablePath(ledger, path), { throwIfNoEntry: false })?.isFile() === false) {
    throw new Refusal('conflict', `${path} is a link or a folder, so nothing was moved. Move it out of the ledger.`);
  }
}

/** Never replaces a file. The caller holds a lock that keeps other writers from that name. */
export function renameFile(ledger: WritableLedger, from: string, to: string): void {
  assertFree(ledger, to);
  const source = confined(ledger, from);
  renameInBackup(ledger, from, to);
  logWrite(ledger, { path: to, from }, () => rename(source, ledger.absolute(to)));
  noteRemoval(ledger, from);
}

export function removeFile(ledger: WritableLedger, path: string): void {
  const file = confined(ledger, path);
  removeInBackup(ledger, path);
  logWrite(ledger, { path }, () => remove(file));
  noteRemoval(ledger, path);
}

/** One write in append mode, which needs no lock. A torn last line is closed first. */
export function appendLine(ledger: WritableLedger, path: string, line: string, { once = false } = {}): void {
  const file = writablePath(ledger, path);
  reviveLog(ledger, path);
  const descriptor = fs.openSync(file, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW);
  try {
    const bytes = Buffer.from(`${line}\n`);
    const { size } = fs.fstatSync(descriptor);
    const end = Buffer.alloc(Math.min(size, bytes.length));
    fs.readSync(descriptor, end, 0, end.length, size - end.length);
    if (once && end.equals(bytes)) return;
    fs.writeFileSync(descriptor, size === 0 || end.at(-1) === 0x0a ? bytes : `\n${line}\n`);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
