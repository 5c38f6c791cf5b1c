import type * as vscode from 'vscode';

/** Owns subscriptions, and ends them with itself. */
export class Owner implements vscode.Disposable {
  private readonly owned: vscode.Disposable[] = [];

  protected own<T extends vscode.Disposable>(disposable: T, ...more: vscode.Disposable[]): T {
    this.owned.push(disposable, ...more);
    return disposable;
  }

  dispose(): void {
    for (const disposable of this.owned.splice(0).reverse()) disposable.dispose();
  }
}
