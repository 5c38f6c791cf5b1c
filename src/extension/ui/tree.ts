import * as vscode from 'vscode';
import { inert } from './text';

/** A tree item that holds its own children. Commands of a row's menu get the row. */
export interface Row extends vscode.TreeItem {
  children?: Row[];
}

export const icon = (id: string, color?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(id, color ? new vscode.ThemeColor(color) : undefined);

export const action = (command: string, ...args: unknown[]): vscode.Command => ({
  title: '',
  command,
  arguments: args,
});

export const row = <More extends object>(label: string, more: Row & More): Row & More => ({
  tooltip: label,
  ...more,
  label: inert(label),
});

/** Left out when it would be empty. */
export const group = (id: string, label: string, children: Row[], more: Row = {}): Row[] =>
  children.length > 0
    ? [{ id, label, children, collapsibleState: vscode.TreeItemCollapsibleState.Expanded, ...more }]
    : [];

/** A view whose rows are computed afresh whenever it is told to refresh. */
export class RowsView implements vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  private readonly changed = new vscode.EventEmitter<void>();

  constructor(id: string, rows: () => Row[]) {
    this.view = vscode.window.createTreeView<Row>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (each) => each,
        getChildren: (parent) => parent?.children ?? (parent ? [] : rows()),
      },
    });
  }

  refresh(): void {
    this.changed.fire();
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

export const setContext = (key: string, value: unknown): Thenable<unknown> =>
  vscode.commands.executeCommand('setContext', `ct2.${key}`, value);
