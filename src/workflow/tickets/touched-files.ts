import picomatch from 'picomatch';

/** `.\src\db\` and `src/db` name the same folder. */
export const normalisePath = (path: string): string =>
  path
    .normalize('NFC')
    .replaceAll('\\', '/')
    .replace(/^(\.?\/)+/, '')
    .replace(/\/+$/, '');

/** Whether a project-relative file is among `touched-files`, which may hold files, folders and globs. */
export function touchedBy(touchedFiles: string[]): (file: string) => boolean {
  const entries = touchedFiles.map(normalisePath).filter(Boolean);
  const globs = entries.filter((entry) => /[*?{]/.test(entry));
  const matchesGlob = globs.length > 0 ? picomatch(globs, { dot: true }) : () => false;
  return (path) => {
    const file = normalisePath(path);
    return entries.some((entry) => file === entry || file.startsWith(`${entry}/`)) || matchesGlob(file);
  };
}

/** The part of an entry before its first wildcard. */
export const fixedPartOf = (entry: string): string => normalisePath(normalisePath(entry).replace(/[^/]*[*?{].*$/, ''));

/** The entries of `ours` that cover, or are covered by, one of `theirs`. */
export function sharedEntries(ours: string[], theirs: string[]): string[] {
  const isTheirs = touchedBy(theirs);
  return theirs.length === 0 ? [] : ours.filter((entry) => isTheirs(entry) || theirs.some(touchedBy([entry])));
}
