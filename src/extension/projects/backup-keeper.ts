import * as vscode from 'vscode';
import type { LiveBoard } from '../../features/board/live-board';
import { backUp } from '../../ledger/backup/mirror';
import { missingRecords } from '../../ledger/backup/missing';
import { Ledger } from '../../ledger/reader/ledger';
import { pacer } from '../../system/timers';
import { Debounced } from '../ui/debounced';
import { Owner } from '../ui/disposables';

/** Long enough for a burst of changes, such as a `git clean`, to have ended. */
const PAUSE_MS = 1500;

/** Commands keep the ledger's backup up to date themselves. This adds what people do by hand. */
export class BackupKeeper extends Owner {
  private readonly paths = new Set<string>();
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly job = this.own(new Debounced(PAUSE_MS, () => this.update()));
  private missing = '';
  /** Other records are missing than before. */
  readonly onDidChange = this.changed.event;

  constructor(
    board: LiveBoard,
    private readonly project: string,
  ) {
    super();
    board.on('files', ({ paths }) => {
      for (const path of paths) this.paths.add(path);
      this.request();
    });
    // Something may have been deleted while the editor was closed.
    this.request();
  }

  request(): void {
    if (vscode.workspace.isTrusted) this.job.request();
  }

  private async update(): Promise<void> {
    const ledger = new Ledger(this.project);
    const steps = backUp(ledger, { changed: [...this.paths] });
    this.paths.clear();
    const breathe = pacer();
    while (!steps.next().done) await breathe();
    const before = this.missing;
    this.missing = missingRecords(ledger).join('\n');
    if (this.missing !== before) this.changed.fire();
  }
}
