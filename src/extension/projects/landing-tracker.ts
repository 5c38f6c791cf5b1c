import * as vscode from 'vscode';
import { readLandings } from '../../core/git/branches/landings';
import { movedOnNotice, movedOnTickets } from '../../core/lifecycle/withdraw';
import { OFFERS } from '../../features/board/card';
import type { LiveBoard } from '../../features/board/live-board';
import type { Ledger } from '../../ledger/reader/ledger';
import { gitPlaceOf } from '../../system/git-folder';
import { Debounced } from '../ui/debounced';
import { Owner } from '../ui/disposables';
import { uriOf } from '../ui/files';
import { log } from '../ui/log';
import { inert } from '../ui/text';

const DEBOUNCE_MS = 150;

/** Keeps the board told of what has landed, and of new commits in review. It asks git only after a ticket or a branch has moved. */
export class LandingTracker extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  readonly onDidChange = this.changed.event;
  private readonly snapshot = this.own(new Debounced(DEBOUNCE_MS, () => this.look()));
  /** Done tickets that needed no word from git. They are not looked at again until their records change. */
  private readonly landed = new Set<string>();

  constructor(
    private readonly board: LiveBoard,
    private readonly place: Ledger,
  ) {
    super();
    const again = () => this.snapshot.request();
    board.on('status', again).on('files', ({ ids, everything }) => {
      if (everything) this.landed.clear();
      for (const id of ids) this.landed.delete(id);
      if (
        everything ||
        [...ids].some((id) => board.movedOn.has(id) || board.catalog.withId(id).some(({ state }) => state === 'done'))
      )
        again();
    });
    this.own(vscode.workspace.onDidGrantWorkspaceTrust(again));

    const folder = gitPlaceOf(place.project)?.commonFolder;
    const patterns = folder && [
      new vscode.RelativePattern(vscode.Uri.joinPath(vscode.Uri.file(folder), 'refs'), '{heads,remotes}/**'),
      new vscode.RelativePattern(folder, '{packed-refs,FETCH_HEAD}'),
    ];
    for (const pattern of patterns || []) {
      const watcher = this.own(vscode.workspace.createFileSystemWatcher(pattern));
      this.own(watcher.onDidChange(again), watcher.onDidCreate(again), watcher.onDidDelete(again));
    }
  }

  private async lookForNewCommits(): Promise<void> {
    const { board } = this;
    const [before, now] = [board.movedOn, await movedOnTickets(board.catalog)];
    if ([...before].join() === [...now].join()) return;
    board.setMovedOn(now);
    this.changed.fire();
    for (const { id, path } of board.cardsIn('in-review').filter(({ id }) => now.has(id) && !before.has(id)))
      void vscode.window
        .showWarningMessage(inert(movedOnNotice(id)), OFFERS.resubmit)
        .then((choice) => choice && vscode.commands.executeCommand('ct2.submit', uriOf(this.place, path)));
  }

  private async look(): Promise<void> {
    const { board } = this;
    if (!vscode.workspace.isTrusted || board.loading) return;
    await this.lookForNewCommits();
    const open = board.cards.filter(({ state, id }) => state === 'done' && !this.landed.has(id));
    const landings = await readLandings(board.catalog.ledger, open);
    if (landings.size > 0) log.debug(`Asked git about ${landings.size} landings in ${this.place.project}.`);
    for (const { id } of open) if (!landings.has(id)) this.landed.add(id);
    if (JSON.stringify([...landings]) === JSON.stringify([...board.landings])) return;
    board.setLandings(landings);
    this.changed.fire();
  }
}
