import * as vscode from 'vscode';
import { backUp } from '../../ledger/backup/mirror';
import { Ledger } from '../../ledger/ledger';
import { pacer } from '../../system/timers';
import type { LiveBoard } from '../../workflow/board/live-board';
import { Debounced } from '../ui/debounced';

/** Long enough for a `git clean` to have finished, which is then seen as a ledger gone and not as files to drop. */
const PAUSE_MS = 1500;

/** Commands keep the ledger's copy up to date themselves. This adds what people edit by hand. */
export function keepCopyOf(board: LiveBoard, project: string): vscode.Disposable {
  const changed = new Set<string>();
  const job = new Debounced(PAUSE_MS, async () => {
    const steps = backUp(new Ledger(project), { changed: [...changed] });
    changed.clear();
    const breathe = pacer();
    while (!steps.next().done) await breathe();
  });
  board.on('files', ({ paths }) => {
    if (!vscode.workspace.isTrusted || paths.length === 0) return;
    for (const path of paths) changed.add(path);
    job.request();
  });
  return job;
}
