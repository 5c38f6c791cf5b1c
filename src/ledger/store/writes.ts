import type { Ledger } from '../ledger';
import { folderOf, paths } from '../paths';

/** What this process has written in a ledger since its copy was last brought up to date. */
export interface Writes {
  paths: Set<string>;
  /** The time of each folder just before the first write in it. */
  folderTimes: Map<string, number | undefined>;
}

const byProject = new Map<string, Writes>();
const none = (): Writes => ({ paths: new Set(), folderTimes: new Map() });

export function noteWrite(ledger: Ledger, path: string): void {
  if (folderOf(path) === paths.staging) return;
  const writes = byProject.get(ledger.project) ?? none();
  byProject.set(ledger.project, writes);
  writes.paths.add(path);
  if (!writes.folderTimes.has(folderOf(path)))
    writes.folderTimes.set(
      folderOf(path),
      ledger.exists(folderOf(path)) ? ledger.modifiedAt(folderOf(path)) : undefined,
    );
}

export function takeWrites({ project }: Ledger): Writes {
  const writes = byProject.get(project) ?? none();
  byProject.delete(project);
  return writes;
}
