import { EventEmitter, once } from 'node:events';
import { LedgerWatcher } from '../ledger/live/watcher';
import { LEDGER } from '../ledger/model/paths';
import { setLongTimeout } from '../system/timers';

/** A role's own bookkeeping is no news to it. */
const NEWS =
  /^\.ct2\/(backlog|rejected|in-progress|in-review|escalated|done|dropped|inbox|config|goals\/[^/]+\/(goal|scope)|\.meta\/(dismissed|.*landed|.*\.run$))/;

/** Wakes a run when there may be something new to do. In between, nothing runs. */
export class News {
  private readonly events = new EventEmitter();
  private hasNews = false;
  private watcher: LedgerWatcher | undefined;

  constructor(private readonly project: string) {}

  readonly announce = (): void => void this.events.emit('news', (this.hasNews = true));

  /** From now on, a change to the ledger is news too. */
  watchLedger(): void {
    this.watcher ??= new LedgerWatcher(this.project, {
      changed: (paths) => paths.some((path) => path === LEDGER || NEWS.test(path)) && this.announce(),
      ready: this.announce,
      lost: this.announce,
    });
  }

  /** Returns at once if there has been news since the last call, and after `milliseconds` at the latest. */
  async next(milliseconds: number, signal?: AbortSignal): Promise<void> {
    const timer = setLongTimeout(this.announce, milliseconds);
    try {
      if (!this.hasNews) await once(this.events, 'news', { signal });
    } finally {
      clearTimeout(timer);
      this.hasNews = false;
    }
  }

  async close(): Promise<void> {
    await this.watcher?.close();
  }
}
