import * as vscode from 'vscode';
import type { BusyTickets } from '../moves/busy-tickets';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { command } from '../ui/failures';
import { loadPage, panelIcon } from '../webviews/page';
import { BoardHost } from './board-host';

const SIDEBAR_VIEW = 'ct2.board';
const PANEL_TYPE = 'ct2.boardEditor';
const TITLE = 'CT2 Board';

/** The two places where the board shows: the sidebar, and at most one editor. */
export class BoardViews extends Owner {
  private panel: vscode.WebviewPanel | undefined;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly projects: Projects,
    private readonly busy: BusyTickets,
  ) {
    super();
    this.own(
      vscode.window.registerWebviewViewProvider(SIDEBAR_VIEW, {
        resolveWebviewView: (view) => this.host(view, 'sidebar'),
      }),
      vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, {
        deserializeWebviewPanel: (panel) => Promise.resolve(this.adopt(panel)),
      }),
      command('ct2.openBoard', () => {
        if (this.panel) this.panel.reveal();
        else this.adopt(vscode.window.createWebviewPanel(PANEL_TYPE, TITLE, vscode.ViewColumn.Active));
      }),
    );
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.iconPath = panelIcon(this.extensionUri);
    panel.onDidDispose(() => (this.panel = undefined));
    this.host(panel, 'editor');
  }

  private host(view: vscode.WebviewView | vscode.WebviewPanel, place: 'sidebar' | 'editor'): void {
    const host = new BoardHost(view, this.projects, this.busy);
    view.onDidDispose(() => host.dispose());
    loadPage(view.webview, this.extensionUri, 'board', TITLE, `data-board="${place}"`);
  }
}
