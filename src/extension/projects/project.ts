import * as vscode from 'vscode';
import { LiveBoard } from '../../features/board/live-board';
import { Refusal } from '../../ledger/model/problem';
import { Ledger, type WritableLedger } from '../../ledger/reader/ledger';
import { protocolStatus } from '../../ledger/reader/protocol';
import { worktreeRecord } from '../../ledger/records/checkout-records';
import { openForWriting } from '../../ledger/store/lock';
import { Owner } from '../ui/disposables';
import { pathWithin, saveDocuments } from '../ui/files';
import { log } from '../ui/log';
import { BackupKeeper } from './backup-keeper';
import { LandingTracker } from './landing-tracker';
import { WorkTracker } from './work-tracker';

export const RESTRICTED =
  'This folder is in Restricted Mode, so CT2 only reads. Trust the folder to change tickets and run checks.';

/** A workspace folder and its ledger, which need not exist yet. */
export class Project extends Owner {
  readonly key: string;
  readonly board: LiveBoard;
  readonly work: WorkTracker;
  readonly landings: LandingTracker;
  readonly backup: BackupKeeper;

  constructor(
    readonly folder: vscode.WorkspaceFolder,
    private readonly place: Ledger,
  ) {
    super();
    this.key = place.project;
    this.board = new LiveBoard(place).on('trouble', (error) => log.error(`Reading ${this.key}:`, error));
    this.work = this.own(new WorkTracker(this.board, place), { dispose: () => void this.board.close() });
    this.landings = this.own(new LandingTracker(this.board, place));
    this.backup = this.own(new BackupKeeper(this.board, place.project));
  }

  /** For views: it reads from memory. */
  get view(): Ledger {
    return this.board.catalog.ledger;
  }

  /** Why nothing may be changed, if that is so. */
  get readOnly(): string | undefined {
    if (!vscode.workspace.isTrusted) return RESTRICTED;
    return this.board.exists ? protocolStatus(this.view).advice : undefined;
  }

  /** For reading the disk as it is now. */
  fresh(): Ledger {
    return new Ledger(this.place.project, this.place.workdir);
  }

  /** For anything that writes or runs. */
  writable({ anyProtocol = false } = {}): WritableLedger {
    const { readOnly } = this;
    if (readOnly && (readOnly === RESTRICTED || !anyProtocol)) throw new Refusal('protocol', readOnly);
    return openForWriting(this.fresh(), { anyProtocol: anyProtocol || !this.board.exists });
  }

  pathOf(uri: vscode.Uri): string | undefined {
    return pathWithin(this.key, uri);
  }

  /** Before checks run, so that they judge the code on screen. */
  saveCode(): Promise<void> {
    const worktrees = this.board
      .cardsIn('in-progress')
      .flatMap(({ id }) => worktreeRecord.read(this.view, id)?.root ?? []);
    return saveDocuments((uri) =>
      [this.place.workdir, ...worktrees].some((folder) => pathWithin(folder, uri)?.startsWith('.ct2/') === false),
    );
  }
}
