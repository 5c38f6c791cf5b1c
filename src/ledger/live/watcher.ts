import { type FSWatcher, watch } from 'chokidar';
import path from 'node:path';
import { LEDGER } from '../paths';

export interface LedgerEvents {
  /** Project-relative paths of files that were written, added or removed. */
  changed(paths: string[]): void;
  /** The first scan is over, and from here on no change is missed. */
  ready(): void;
  /** Events may have been lost, so whatever was read before is in doubt. */
  lost(reason: unknown): void;
}

/** What no view is computed from, and what changes with every command. */
const UNWATCHED =
  /^\.ct2\/(\.tmp|\.migrations|worktrees|logs|telemetry|reviews\/\.archive|evidence\/(commands|verifiers|artifacts|screenshots|hooks|manifests)|\.meta\/(.*\.lock|move\.json))(\/|$)/;
/** Long enough for the steps of one move to arrive together. */
const BATCH_MS = 15;
/** A file's time can trail the clock by a tick, or by two seconds on FAT. */
const CLOCK_SLACK_MS = 2_000;

/** Watches `.ct2/`, whether or not it exists yet. It does nothing while nothing changes. */
export class LedgerWatcher {
  private readonly watcher: FSWatcher;
  private readonly pending = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    project: string,
    private readonly events: LedgerEvents,
  ) {
    const relative = (file: string) => path.relative(project, file).replaceAll(path.sep, '/');
    const since = Date.now() - CLOCK_SLACK_MS;
    let scanning = true;

    this.watcher = watch(path.join(project, LEDGER), {
      ignored: (file) => UNWATCHED.test(relative(file)),
      atomic: false,
      depth: 4,
    })
      .on('all', (event, file, stats) => {
        // Readers do not wait for the scan, so it reports whatever may have changed under them.
        const isOld = scanning && event === 'add' && stats !== undefined && stats.ctimeMs < since;
        if (!isOld && !(scanning && event === 'addDir')) this.note(relative(file));
      })
      .on('ready', () => {
        scanning = false;
        events.ready();
      })
      .on('error', (error) => events.lost(error));
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    await this.watcher.close();
  }

  private note(file: string): void {
    this.pending.add(file);
    this.timer ??= setTimeout(() => {
      const batch = [...this.pending];
      this.pending.clear();
      this.timer = undefined;
      this.events.changed(batch);
    }, BATCH_MS);
  }
}
