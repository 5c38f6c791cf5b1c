import * as vscode from 'vscode';
import type { Project } from '../projects/project';
import { loadPage, panelIcon } from './page';

/** At most one panel of a kind for each project. `bundle` names its script, its view type and its root's attribute. */
export class ProjectPanels implements vscode.Disposable {
  private readonly open = new Map<Project, vscode.WebviewPanel>();

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly bundle: string,
    private readonly title: string,
    private readonly host: (panel: vscode.WebviewPanel, project: Project) => vscode.Disposable,
  ) {}

  show(project: Project): void {
    const { bundle, title } = this;
    const known = this.open.get(project);
    if (known) return known.reveal();
    const panel = vscode.window.createWebviewPanel(`ct2.${bundle}`, title, vscode.ViewColumn.Active);
    panel.iconPath = panelIcon(this.extensionUri);
    const host = this.host(panel, project);
    this.open.set(project, panel);
    panel.onDidDispose(() => {
      host.dispose();
      this.open.delete(project);
    });
    loadPage(panel.webview, this.extensionUri, bundle, title, `data-${bundle}`);
  }

  dispose(): void {
    for (const panel of this.open.values()) panel.dispose();
  }
}
