import path from 'node:path';
import * as vscode from 'vscode';
import { ignoredPaths, openRepository } from '../../core/git/files/fingerprint';
import { runsOf } from '../../core/verify/runs';
import { inspectWork, type Work } from '../../core/verify/work';
import type { LiveBoard } from '../../features/board/live-board';
import type { Ledger } from '../../ledger/reader/ledger';
import { worktreeRecord } from '../../ledger/records/checkout-records';
import { readTicket, type Ticket, ticketFileAt } from '../../ledger/tickets/ticket';
import { Owner } from '../ui/disposables';
import { pathWithin } from '../ui/files';
import { log } from '../ui/log';

const DEBOUNCE_MS = 40;
const NOT_CODE = /(^|\/)(\.ct2|\.git|node_modules)(\/|$)/;

/** Keeps the board told of the working files. It runs git only after a change, and never in Restricted Mode. */
export class WorkTracker extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly looked = this.own(new vscode.EventEmitter<void>());
  readonly onDidChange = this.changed.event;
  private lastSeen = '';

  private watchers: vscode.Disposable[] | undefined;
  private tracked: Ticket[] = [];
  private timer: NodeJS.Timeout | undefined;
  private looking = false;
  private isOutdated = false;
  private sawCodeChange = false;
  /** Where the code that is watched lies: here, or in the ticket's own worktree. */
  private workdir = '';
  private root: string | undefined;
  private ignored: string[] = [];

  constructor(
    private readonly board: LiveBoard,
    private readonly place: Ledger,
  ) {
    super();
    board.on('files', ({ ids, everything }) => this.retrack(everything ? undefined : ids));
    this.own(
      vscode.workspace.onDidSaveTextDocument(({ uri }) => this.codeChanged(uri)),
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

  /** The ticket in progress, and any on screen that has been run while it waits in the backlog. */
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
    const workdir =
      worktreeRecord.read(this.board.catalog.ledger, this.tracked[0]?.id ?? '')?.workdir ?? this.place.workdir;
    if (workdir !== this.workdir) this.unwatch();
    this.workdir = workdir;
    if (this.tracked.length > 0) this.watchers ??= this.watch();
    this.schedule();
  }

  private watch(): vscode.Disposable[] {
    const watchers: vscode.Disposable[] = [];
    const add = (folder: string, glob: string, listener: (uri: vscode.Uri) => void) => {
      const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, glob));
      watchers.push(
        watcher,
        watcher.onDidChange(listener),
        watcher.onDidCreate(listener),
        watcher.onDidDelete(listener),
      );
    };
    const onCode = (uri: vscode.Uri) => this.codeChanged(uri);
    add(this.workdir, '**', onCode);
    void openRepository({ workdir: this.workdir }).then(async (git) => {
      const [gitFolder, wayUp] = (await git?.ask('rev-parse', '--absolute-git-dir', '--show-cdup'))?.split('\n') ?? [];
      if (!gitFolder || this.watchers !== watchers) return;
      // A fingerprint covers the whole repository, of which the project may be one folder.
      if (wayUp) add((this.root = path.resolve(this.workdir, wayUp)), '**', onCode);
      // A commit changes no working file, but it does change what is uncommitted.
      add(gitFolder, '{HEAD,COMMIT_EDITMSG}', () => this.schedule());
      add(path.join(gitFolder, 'logs'), 'HEAD', () => this.schedule());
    });
    return watchers;
  }

  private codeChanged(uri: vscode.Uri): void {
    const file = pathWithin(this.root ?? this.workdir, uri);
    if (file === undefined || NOT_CODE.test(file) || this.tracked.length === 0) return;
    if (file.endsWith('.gitignore')) this.ignored = [];
    if (this.ignored.some((entry) => (entry.endsWith('/') ? `${file}/`.startsWith(entry) : file === entry))) return;
    this.sawCodeChange = true;
    this.schedule();
  }

  /** A change that left the fingerprint as it was may be a build or a log at work, and there will be more. */
  private async learnWhatIsIgnored(work: Map<string, Work>): Promise<void> {
    const isUnchanged = [...work].every(
      ([path, { fingerprint }]) => this.board.workOn(path)?.fingerprint === fingerprint,
    );
    if (isUnchanged) this.ignored = await ignoredPaths({ workdir: this.workdir }).catch(() => []);
  }

  /** One look at a time. A change during it earns one more. */
  private schedule(): void {
    this.isOutdated = true;
    if (!this.looking) this.timer ??= setTimeout(() => void this.look(), DEBOUNCE_MS);
  }

  private async look(): Promise<void> {
    const { sawCodeChange } = this;
    [this.timer, this.looking, this.isOutdated, this.sawCodeChange] = [undefined, true, false, false];
    const work = new Map<string, Work>();
    for (const ticket of this.tracked) {
      try {
        work.set(ticket.path, await inspectWork(this.board.catalog.ledger, ticket));
        log.debug(`Looked at the working files of ${ticket.id}.`);
      } catch (error) {
        log.warn(`The working files of ${ticket.id} could not be read:`, error);
      }
    }
    if (sawCodeChange) await this.learnWhatIsIgnored(work);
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

  private unwatch(): void {
    this.watchers?.forEach((watcher) => void watcher.dispose());
    [this.watchers, this.root, this.ignored] = [undefined, undefined, []];
  }

  private stop(): void {
    clearTimeout(this.timer);
    this.unwatch();
    [this.timer, this.tracked, this.isOutdated] = [undefined, [], false];
  }
}
