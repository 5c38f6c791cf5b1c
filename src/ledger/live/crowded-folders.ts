import fs from 'node:fs';
import path from 'node:path';
import { isMissing } from '../../system/errors';
import { baseName, folderOf, LEDGER, paths } from '../model/paths';
import { MAILBOXES } from '../model/vocabulary';
import { messageFolder } from '../records/message';

/** The folders that gain files with every ticket, and those inside them. */
const CROWDED = new Set([
  ...(['draft', 'backlog', 'done'] as const).map(paths.state),
  ...MAILBOXES.map((mailbox) => messageFolder(mailbox, 'done')),
  paths.reviews,
  paths.submissions,
  paths.plans,
  paths.canvases,
  folderOf(paths.canvasOutcome('')),
  paths.meta,
  folderOf(paths.dismissal('')),
]);

export interface CrowdEvents {
  changed(file: string): void;
  /** A folder that was watched is gone, or another has its name. */
  replaced: () => void;
  refused(error: unknown): void;
}

/**
 * chokidar answers each event by looking at every file beside the one that changed: most of a second, at 10,000
 * tickets. So in these folders we take the name from the system's own event, and keep nothing per file.
 */
export class CrowdedFolders {
  private readonly watches = new Map<string, { watch: fs.FSWatcher; inode: number }>();
  private root: fs.FSWatcher | undefined;
  private isClosed = false;

  constructor(
    private readonly project: string,
    private readonly events: CrowdEvents,
  ) {
    // chokidar can miss a ledger that comes back just as it finds it gone.
    this.attempt(() => {
      this.root = fs.watch(project, (event, name) => event === 'rename' && name === LEDGER && events.replaced());
      this.root.on('error', events.replaced);
    });
    for (const folder of CROWDED) this.open(folder);
  }

  isWatching(folder: string): boolean {
    return this.watches.has(folder);
  }

  /** Returns whether the folder is one of ours. If it is new, its files are reported. */
  adopt(folder: string): boolean {
    if (!CROWDED.has(folder)) return false;
    if (!this.open(folder)) return true;
    fs.readdir(path.join(this.project, folder), (_, names = []) => {
      for (const file of names.map((name) => `${folder}/${name}`)) if (!this.adopt(file)) this.events.changed(file);
    });
    return true;
  }

  /** A watch follows its folder when one above it is moved away, and says nothing. */
  get hasStrayed(): boolean {
    try {
      return [...this.watches].some(([folder, { inode }]) => this.inodeOf(folder) !== inode);
    } catch {
      return true;
    }
  }

  close(): void {
    this.isClosed = true;
    this.root?.close();
    for (const { watch } of this.watches.values()) watch.close();
  }

  private inodeOf(folder: string): number {
    return fs.statSync(path.join(this.project, folder)).ino;
  }

  private open(folder: string): boolean {
    if (this.isClosed || this.watches.has(folder)) return false;
    return this.attempt(() => {
      const inode = this.inodeOf(folder);
      const watch = fs.watch(path.join(this.project, folder), (event, name) => {
        const file = `${folder}/${name}`;
        // Linux reports the end of the folder itself under its own name.
        const isFolder = name === baseName(folder) || this.watches.has(file);
        if (name === null || (event === 'rename' && isFolder)) this.events.replaced();
        else if (!this.adopt(file)) this.events.changed(file);
      });
      // Windows reports a deleted folder as an error.
      this.watches.set(folder, { watch: watch.on('error', this.events.replaced), inode });
    });
  }

  private attempt(watch: () => void): boolean {
    try {
      watch();
      return true;
    } catch (error) {
      if (!isMissing(error)) queueMicrotask(() => this.events.refused(error));
      return false;
    }
  }
}
