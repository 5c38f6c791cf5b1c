import { folderOf, paths } from '../model/paths';
import { isRecord, isRestorable } from '../reader/backup-place';
import type { Ledger } from '../reader/ledger';

/** What this process has written in a ledger since its backup was last brought up to date. */
export interface Writes {
  paths: Set<string>;
  /** Those that had been deleted, and of which the backup still had the old file. */
  remade: Set<string>;
  /** Those that it removed, or moved away. */
  removed: Set<string>;
  /** The time of each folder just before the first write in it. */
  folderTimes: Map<string, number | undefined>;
}

const byProject = new Map<string, Writes>();
const none = (): Writes => ({ paths: new Set(), remade: new Set(), removed: new Set(), folderTimes: new Map() });

export function noteWrite(ledger: Ledger, path: string): void {
  if (folderOf(path) === paths.staging) return;
  const writes = byProject.get(ledger.project) ?? none();
  byProject.set(ledger.project, writes);
  if (!writes.paths.has(path) && isRecord(path) && isRestorable(ledger, path)) writes.remade.add(path);
  writes.paths.add(path);
  if (!writes.folderTimes.has(folderOf(path)))
    writes.folderTimes.set(
      folderOf(path),
      ledger.exists(folderOf(path)) ? ledger.modifiedAt(folderOf(path)) : undefined,
    );
}

/** Call it once `noteWrite` has been told of the path. */
export const noteRemoval = ({ project }: Ledger, path: string): void => void byProject.get(project)?.removed.add(path);

export function takeWrites({ project }: Ledger): Writes {
  const writes = byProject.get(project) ?? none();
  byProject.delete(project);
  return writes;
}
