import { type FSWatcher, watch } from 'chokidar';
import path from 'node:path';
import { errnoOf } from '../../system/errors';
import { wayFrom } from '../../system/files';
import { LEDGER } from '../model/paths';
import { CLOCK_SLACK_MS } from '../reader/cache';
import { CrowdedFolders } from './crowded-folders';

export interface LedgerEvents {
  /** Project-relative paths of files that were written, added or removed. The ledger's own stands for all of them. */
  changed(paths: string[]): void;
  /** The first scan is over, and from here on no change is missed. */
  ready(): void;
  /** Events may have been lost, so whatever was read before is in doubt. */
  lost(reason: unknown): void;
}

/** What no view is computed from, and what changes with every command. */
const UNWATCHED =
  /^\.ct2\/(\.tmp|\.cache|\.migrations|worktrees|logs|reviews\/\.archive|evidence\/(commands|verifiers|artifacts|screenshots|hooks|manifests)|\.meta\/(.*\.lock|move\.json))(\/|$)/;
/** Long enough for the steps of one move to arrive together. */
const BATCH_MS = 15;
const OUT_OF_WATCHES = ['ENOSPC', 'EMFILE', 'ENFILE'];
const POLLING_MS = 1_000;
/** The system drops events without a word once too many wait, so a flood puts everything in doubt. */
const FLOOD_EVENTS = 4_000;

/** Watches `.ct2/`, whether or not it exists yet. It does nothing while nothing changes, unless it has to poll. */
export class LedgerWatcher {
  private watcher: FSWatcher;
  private crowded: CrowdedFolders | undefined;
  private pending: string[] = [];
  private timer: NodeJS.Timeout | undefined;
  private isPolling = false;
  private isClosed = false;
  /** The last watcher on its way out. */
  private retiring: Promise<void> | undefined;

  constructor(
    private readonly project: string,
    private readonly events: LedgerEvents,
  ) {
    this.watcher = this.start(() => events.ready());
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.crowded?.close();
    await (this.retiring ?? this.watcher.close());
  }

  private start(onReady: () => void): FSWatcher {
    const relative = (file: string) => wayFrom(this.project, file);
    const since = Date.now() - CLOCK_SLACK_MS;
    const folders = new Set<string>();
    let scanning = true;
    const crowded = (this.crowded = this.isPolling
      ? undefined
      : new CrowdedFolders(this.project, {
          changed: (file) => UNWATCHED.test(file) || this.note(file),
          replaced: () => this.restart(),
          refused: (error) => this.fail(error),
        }));
    const isFolder = (file: string) => folders.has(file) || crowded?.isWatching(file);

    return watch(path.join(this.project, LEDGER), {
      // It asks of every folder that it finds, so none can appear unseen.
      ignored: (file) => UNWATCHED.test(relative(file)) || Boolean(crowded?.adopt(relative(file))),
      atomic: false,
      depth: 4,
      ...(this.isPolling && { backend: 'polling', pollingInterval: POLLING_MS }),
    })
      .on('all', (event, file, stats) => {
        if (event === 'addDir') folders.add(relative(file));
        // Readers do not wait for the scan, so it reports whatever may have changed under them.
        const isOld = scanning && event === 'add' && stats !== undefined && stats.ctimeMs < since;
        if (!isOld && !(scanning && event === 'addDir')) this.note(relative(file));
      })
      .on('raw', (event, name, details) => {
        const { watchedPath } = details as { watchedPath?: string };
        const file = watchedPath && name && relative(path.resolve(watchedPath, name));
        if (!file || !`${file}/`.startsWith(`${LEDGER}/`) || UNWATCHED.test(file)) return;
        // A watch follows the old folder when another takes its name.
        if (event === 'rename' && isFolder(file)) this.restart();
        // chokidar drops a change that keeps the size and the time, and a file that goes before it has looked.
        else if (!isFolder(file)) this.note(file);
      })
      .on('ready', () => {
        scanning = false;
        onReady();
        if (crowded?.hasStrayed) this.restart();
      })
      .on('error', (error) => this.fail(error));
  }

  /** The system has few watches to give, and one that it refused would leave a folder unseen for good. */
  private fail(error: unknown): void {
    this.events.lost(error);
    if (this.isPolling || !OUT_OF_WATCHES.includes(errnoOf(error) ?? '')) return;
    this.isPolling = true;
    this.restart();
  }

  /** Watchers share their watches, so the old one has to be gone first. */
  private restart(): void {
    this.crowded?.close();
    this.retiring ??= this.watcher.close().then(() => {
      if (this.isClosed) return;
      this.retiring = undefined;
      this.watcher = this.start(() => this.note(LEDGER));
    });
  }

  private note(file: string): void {
    if (this.isClosed) return;
    this.pending.push(file);
    this.timer ??= setTimeout(() => {
      const batch = this.pending.length > FLOOD_EVENTS ? [LEDGER] : [...new Set(this.pending)];
      this.pending = [];
      this.timer = undefined;
      this.events.changed(batch);
    }, BATCH_MS);
  }
}
