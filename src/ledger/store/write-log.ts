/** While an agent is at work, its supervisor has to tell our writes from the agent's. So each step has a log of ours. */
import fs from 'node:fs';
import { isMissing } from '../../system/errors';
import { baseName, folderOf, paths } from '../model/paths';
import { STATES } from '../model/vocabulary';
import { Ledger, MAX_LOG_BYTES } from '../reader/ledger';
import { parseObject } from '../text/json';
import { randomHex } from '../text/stamps';

/** What no agent may write: verdicts, and what they rest on. */
export const GUARDED_FOLDERS = [
  paths.settings,
  paths.reviews,
  paths.submissions,
  ...STATES.filter((state) => state !== 'draft').map(paths.state),
];

/** What editors keep beside the file that they save. */
const EDITOR_FILE = /^#.*#$|~$|\.(sw\w|crswap|bak|orig|tmp)$|___jb_\w+___$|^4913$|^sed\w{6}$/;

/** Any file among the settings may be an agent's script. Elsewhere, only what CT2 reads matters. */
export function isGuarded(path: string): boolean {
  const [folder, name] = [folderOf(path), baseName(path)];
  if (!GUARDED_FOLDERS.includes(folder) || name.startsWith('.')) return false;
  return folder === paths.settings ? !EDITOR_FILE.test(name) : /\.(md|json)$/.test(name);
}

/** One file's text around a write of ours. Where there is no text, there is no file. */
export interface LoggedWrite {
  id: string;
  path: string;
  before?: string;
  after?: string;
  /** The write was a rename. */
  from?: string;
}

const SUFFIX = '.writes';
export const writeLogOf = (snapshot: string): string => snapshot.replace(/\.json$/, SUFFIX);

function append(ledger: Ledger, logs: string[], entry: object): void {
  for (const name of logs) {
    try {
      const log = fs.openSync(
        ledger.absolute(`${paths.stepSnapshots}/${name}`),
        fs.constants.O_WRONLY | fs.constants.O_APPEND,
      );
      try {
        fs.writeFileSync(log, `\n${JSON.stringify(entry)}`);
      } finally {
        fs.closeSync(log);
      }
    } catch (error) {
      // That step has ended meanwhile.
      if (!isMissing(error)) throw error;
    }
  }
}

/** Logs a write before it is made and again after, since a kill may come between. `write` returns false if it made none. */
export function logWrite<Result>(
  ledger: Ledger,
  { path, from, staged }: { path: string; from?: string; staged?: string },
  write: () => Result,
): Result {
  const isWatched = isGuarded(path) || (from !== undefined && isGuarded(from));
  const logs = isWatched ? ledger.list(paths.stepSnapshots).filter((name) => name.endsWith(SUFFIX)) : [];
  if (logs.length === 0) return write();
  const [id, before] = [randomHex(), ledger.readIfAble(from ?? path)];
  append(ledger, logs, {
    id,
    path,
    from,
    before,
    after: from ? before : staged && ledger.readIfAble(staged),
  } satisfies LoggedWrite);
  const result = write();
  if (result !== false) append(ledger, logs, { made: id });
  return result;
}

/** The writes that were made, or that were about to be and show in the file. */
export function readWriteLog(ledger: Ledger, log: string): LoggedWrite[] {
  const entries = (ledger.readIfAble(log, MAX_LOG_BYTES) ?? '')
    .split('\n')
    .flatMap((line) => [parseObject(line) ?? {}] as Record<string, unknown>[]);
  const made = new Set(entries.map((entry) => entry.made));
  const writes = entries.filter(({ path }) => typeof path === 'string') as unknown as LoggedWrite[];
  return writes.filter(({ id, path, after }, at) => {
    if (made.has(id)) return true;
    const next = writes.slice(at + 1).find((later) => (later.from ?? later.path) === path);
    return (next ? next.before : ledger.readIfAble(path)) === after;
  });
}
