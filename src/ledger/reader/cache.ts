/** What a large ledger remembers, to spare reading it all again. Any of it can be deleted, and none is needed. */
import fs from 'node:fs';
import nodePath from 'node:path';
import { version } from '../../../package.json';
import { paths } from '../model/paths';

/** Entries, from which a folder is worth remembering. */
export const LARGE_FOLDER = 200;
const HEAD = `ct2 ${version}\n`;
/** A file's time can trail a write by a tick, or by two seconds on FAT. */
export const CLOCK_SLACK_MS = 2_000;

let mayWrite = false;

/** For commands. The editor only reads these, since opening a folder writes nothing in it. */
export const allowCaching = (): void => void (mayWrite = true);

/** What tells a file or folder from any later one. Undefined while it is so new that another write might not change that. */
export function versionOf(file: string, now = Date.now()): number | undefined {
  try {
    const { ctimeMs, mtimeMs, ino } = fs.statSync(file);
    return now - ctimeMs > CLOCK_SLACK_MS ? ctimeMs + mtimeMs + (ino % 2 ** 20) : undefined;
  } catch {
    return undefined;
  }
}

export function readCache(project: string, name: string): string | undefined {
  const file = nodePath.join(project, paths.cache, name);
  try {
    const text = fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file).toString() : '';
    return text.startsWith(HEAD) && text.endsWith('\n.') ? text.slice(HEAD.length, -2) : undefined;
  } catch {
    return undefined;
  }
}

export function writeCache(project: string, name: string, text: string): void {
  const folder = nodePath.join(project, paths.cache);
  const staged = nodePath.join(folder, `${name}.${process.pid}`);
  if (!mayWrite) return;
  try {
    if (!fs.existsSync(folder)) {
      fs.mkdirSync(folder);
      fs.writeFileSync(nodePath.join(folder, '.gitignore'), '*\n');
    }
    if (!fs.lstatSync(folder).isDirectory()) return;
    fs.writeFileSync(staged, `${HEAD}${text}\n.`, { flag: 'wx' });
    fs.renameSync(staged, nodePath.join(folder, name));
  } catch {
    fs.rm(staged, () => 'A ledger that cannot be written is read whole each time.');
  }
}
