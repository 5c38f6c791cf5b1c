import type * as vscode from 'vscode';
import { log } from './log';

/** Runs a job once requests have paused, never twice at a time. A request during a run earns one more. */
export class Debounced implements vscode.Disposable {
  private timer: NodeJS.Timeout | undefined;
  private last = Promise.resolve();
  private isDisposed = false;

  constructor(
    private readonly pauseMs: number,
    private readonly job: () => void | Promise<void>,
  ) {}

  request(): void {
    clearTimeout(this.timer);
    const run = () => (this.last = this.last.then(this.job).catch((error: Error) => log.warn(String(error))));
    if (!this.isDisposed) this.timer = setTimeout(() => void run(), this.pauseMs);
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.timer);
  }
}
