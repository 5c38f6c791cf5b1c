import * as vscode from 'vscode';
import { Refusal } from '../../ledger/model/problem';
import { command } from './failures';
import { inert } from './text';

/** A tree item that holds its own children. Commands of a row's menu get the row. */
export interface Row extends vscode.TreeItem {
  children?: Row[];
}

export const icon = (id: string, color?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(id, color ? new vscode.ThemeColor(color) : undefined);

export const action = (name: string, ...args: unknown[]): vscode.Command => ({
  title: '',
  command: name,
  arguments: args,
});

export const row = <More extends object>(label: string, more: Row & More): Row & More => ({
  tooltip: label,
  ...more,
  label: inert(label),
});

export const missedClick = () =>
  new Refusal('conflict', 'The list changed as you clicked, so nothing was done. Try again.');

/** VS Code passes no row for a click that lands while its view is being redrawn. */
export const rowCommand = <Clicked>(name: string, run: (clicked: Clicked) => unknown): vscode.Disposable =>
  command(name, (clicked?: Clicked) => {
    if (!clicked) throw missedClick();
    return run(clicked);
  });

/** Left out when it would be empty. */
export const group = (id: string, label: string, children: Row[], more: Row = {}): Row[] =>
  children.length > 0
    ? [{ id, label, children, collapsibleState: vscode.TreeItemCollapsibleState.Expanded, ...more }]
    : [];

/** VS Code never asks about a row that the user has closed. */
const LONGEST_LOAD_MS = 1000;
const LOOK_AGAIN_MS = 50;

/** A view whose rows are computed afresh whenever it is told to refresh. */
export class RowsView implements vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  private readonly changed = new vscode.EventEmitter<void>();
  /** Open rows whose children VS Code has yet to ask for. */
  private readonly unasked = new Set<Row>();
  private askedAt = 0;
  /** VS Code has been told of a change, and has yet to ask for the rows. */
  private isLoadDue = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(id: string, rows: () => Row[]) {
    this.view = vscode.window.createTreeView<Row>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (each) => each,
        getChildren: (parent) => this.handOver(parent, parent ? (parent.children ?? []) : rows()),
      },
    });
  }

  private handOver(parent: Row | undefined, children: Row[]): Row[] {
    if (parent) this.unasked.delete(parent);
    else {
      this.unasked.clear();
      this.isLoadDue = false;
    }
    for (const child of children)
      if (child.collapsibleState === vscode.TreeItemCollapsibleState.Expanded) this.unasked.add(child);
    this.askedAt = Date.now();
    return children;
  }

  /** It waits for a load that is under way. Of two at once, VS Code can put rows under the wrong parents. */
  refresh(): void {
    clearTimeout(this.timer);
    // The first load is still to come, and will get the rows as they are then.
    if (this.askedAt === 0) return;
    const isLoading = this.isLoadDue || this.unasked.size > 0;
    if (Date.now() - this.askedAt < (isLoading ? LONGEST_LOAD_MS : LOOK_AGAIN_MS)) {
      this.timer = setTimeout(() => this.refresh(), LOOK_AGAIN_MS);
      return;
    }
    [this.isLoadDue, this.askedAt] = [true, Date.now()];
    this.changed.fire();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.view.dispose();
    this.changed.dispose();
  }
}

export const setContext = (key: string, value: unknown): Thenable<unknown> =>
  vscode.commands.executeCommand('setContext', `ct2.${key}`, value);

/** Equal for rows that a person could not tell apart. */
export const looksOf = (rows: Row[]): string =>
  JSON.stringify(
    rows.map(({ id, label, tooltip, description, contextValue, iconPath, children = [] }) => [
      id,
      label,
      tooltip,
      description,
      contextValue,
      iconPath,
      looksOf(children),
    ]),
  );
