import { pathGlob } from '../../ledger/text/glob';

const WILDCARD = /[*?{]/;

/** `.\src\db\` and `src/db` name the same folder. */
export const normalisePath = (path: string): string =>
  path
    .normalize('NFC')
    .replaceAll('\\', '/')
    .replace(/^(\.?\/)+/, '')
    .replace(/(?<!\/)\/+$/, '');

/** Whether a project-relative file is among `touched-files`, which may hold files, folders and globs. */
export function touchedBy(touchedFiles: string[]): (file: string) => boolean {
  const entries = touchedFiles.map(normalisePath).filter(Boolean);
  const globs = entries.filter((entry) => WILDCARD.test(entry)).map(pathGlob);
  return (path) => {
    const file = normalisePath(path);
    return (
      entries.some((entry) => file === entry || file.startsWith(`${entry}/`)) || globs.some((matches) => matches(file))
    );
  };
}

/** The part of an entry before its first wildcard. */
export function fixedPartOf(entry: string): string {
  const path = normalisePath(entry);
  const wildcard = path.search(WILDCARD);
  return wildcard === -1 ? path : normalisePath(path.slice(0, path.lastIndexOf('/', wildcard) + 1));
}

/** The entries of `ours` that cover, or are covered by, one of `theirs`. */
export function sharedEntries(ours: string[], theirs: string[]): string[] {
  const isTheirs = touchedBy(theirs);
  return theirs.length === 0 ? [] : ours.filter((entry) => isTheirs(entry) || theirs.some(touchedBy([entry])));
}
