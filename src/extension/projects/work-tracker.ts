import * as vscode from 'vscode';
import { runsOf } from '../../core/verify/runs';
import { inspectWork, type Work } from '../../core/verify/work';
import type { LiveBoard } from '../../features/board/live-board';
import type { Ledger } from '../../ledger/reader/ledger';
import { worktreeRecord } from '../../ledger/records/checkout-records';
import { readTicket, type Ticket, ticketFileAt } from '../../ledger/tickets/ticket';
import { Owner } from '../ui/disposables';
import { pathWithin } from '../ui/files';
import { log } from '../ui/log';
import { CodeWatcher } from './code-watcher';

const DEBOUNCE_MS = 40;

/** Keeps the board told of the working files. It runs git only after a change, and never in Restricted Mode. */
export class WorkTracker extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly looked = this.own(new vscode.EventEmitter<void>());
  readonly onDidChange = this.changed.event;
  private lastSeen = '';

  /** By folder. */
  private readonly watchers = new Map<string, CodeWatcher>();
  private tracked: Ticket[] = [];
  private timer: NodeJS.Timeout | undefined;
  private looking = false;
  private isOutdated = false;

  constructor(
    private readonly board: LiveBoard,
    private readonly place: Ledger,
  ) {
    super();
    board.on('files', ({ ids, everything }) => this.retrack(everything ? undefined : ids));
    this.own(
      vscode.workspace.onDidSaveTextDocument(({ uri }) => this.watchers.forEach((watcher) => watcher.notice(uri))),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.retrack()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.retrack(new Set())),
      { dispose: () => this.stop() },
    );
  }

  /** Resolves once the working files have been looked at again. */
  async refresh(): Promise<void> {
    if (this.tracked.length === 0) return;
    this.schedule();
    await new Promise<void>((resolve) => {
      const listener = this.looked.event(() => {
        if (this.isOutdated) return;
        listener.dispose();
        resolve();
      });
    });
  }

  /** The tickets in progress, and any on screen that has been run while it waits in the backlog. */
  private ticketsToTrack(): Ticket[] {
    if (!vscode.workspace.isTrusted) return [];
    const { catalog } = this.board;
    const onScreen = vscode.window.visibleTextEditors.flatMap(({ document }) => {
      const file = ticketFileAt(pathWithin(this.place.project, document.uri) ?? '');
      const ticket = file?.state === 'backlog' ? readTicket(catalog.ledger, file) : undefined;
      return ticket && runsOf(catalog.ledger, ticket).length > 0 ? ticket : [];
    });
    return [...catalog.tickets(['in-progress']), ...onScreen];
  }

  /** `changedIds` are the tickets whose records changed; without it, any may have. */
  private retrack(changedIds?: Set<string>): void {
    const before = this.tracked.map((ticket) => ticket.path).join();
    this.tracked = this.ticketsToTrack();
    const isSame = before === this.tracked.map((ticket) => ticket.path).join();
    if (isSame && !this.tracked.some(({ id }) => changedIds?.has(id) ?? true)) return;
    const { ledger } = this.board.catalog;
    this.watchOnly(
      new Set(this.tracked.map(({ id }) => worktreeRecord.read(ledger, id)?.workdir ?? this.place.workdir)),
    );
    this.schedule();
  }

  private watchOnly(folders: Set<string>): void {
    for (const [folder, watcher] of this.watchers) {
      if (folders.has(folder)) continue;
      watcher.dispose();
      this.watchers.delete(folder);
    }
    for (const folder of folders)
      if (!this.watchers.has(folder)) this.watchers.set(folder, new CodeWatcher(folder, () => this.schedule()));
  }

  /** One look at a time. A change during it earns one more. */
  private schedule(): void {
    this.isOutdated = true;
    if (!this.looking) this.timer ??= setTimeout(() => void this.look(), DEBOUNCE_MS);
  }

  private async look(): Promise<void> {
    const changed = [...this.watchers.values()].filter(({ sawChange }) => sawChange);
    for (const watcher of changed) watcher.sawChange = false;
    [this.timer, this.looking, this.isOutdated] = [undefined, true, false];
    const work = new Map<string, Work>();
    for (const ticket of this.tracked) {
      try {
        work.set(ticket.path, await inspectWork(this.board.catalog.ledger, ticket));
        log.debug(`Looked at the working files of ${ticket.id}.`);
      } catch (error) {
        log.warn(`The working files of ${ticket.id} could not be read:`, error);
      }
    }
    // A change that left every fingerprint as it was may be a build or a log at work, and there will be more.
    if ([...work].every(([path, { fingerprint }]) => this.board.workOn(path)?.fingerprint === fingerprint))
      for (const watcher of changed) await watcher.learnWhatIsIgnored();
    this.looking = false;
    // Each announcement restarts VS Code's wait before it redraws lenses, so only news is announced.
    const seen = JSON.stringify([...work]);
    if (seen !== this.lastSeen) {
      this.lastSeen = seen;
      this.board.setWork(work);
      this.changed.fire();
    }
    this.looked.fire();
    if (this.isOutdated) this.schedule();
    else if (this.tracked.length === 0) this.stop();
  }

  private stop(): void {
    clearTimeout(this.timer);
    this.watchOnly(new Set());
    [this.timer, this.tracked, this.isOutdated] = [undefined, [], false];
  }
}
