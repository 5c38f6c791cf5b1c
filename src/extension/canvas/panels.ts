import * as vscode from 'vscode';
import { type Decision, findDecision } from '../../ledger/records/decision';
import { oneLine } from '../../system/terminal-text';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { shorten } from '../ui/text';
import { loadPage, panelIcon } from '../webviews/page';
import { DecisionPanel } from './decision-panel';
import type { PanelAddress } from './protocol';

const PANEL_TYPE = 'ct2.decision';

const titleOf = (decision: Decision): string =>
  shorten(oneLine([decision.isCanvas ? 'Canvas' : 'Decision', decision.text('ticket')].filter(Boolean).join(': ')), 48);

/** At most one panel for each decision. */
export class DecisionPanels extends Owner {
  private readonly open = new Map<string, vscode.WebviewPanel>();

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly projects: Projects,
    private readonly memory: vscode.Memento,
  ) {
    super();
    const deserializeWebviewPanel = (panel: vscode.WebviewPanel, state: { address?: PanelAddress } | undefined) => {
      const project = state?.address && projects.byKey(state.address.project);
      const decision = project && findDecision(project.fresh(), state.address!.decision);
      if (project && decision) this.adopt(panel, project, decision);
      else panel.dispose();
      return Promise.resolve();
    };
    this.own(vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, { deserializeWebviewPanel }));
  }

  show(project: Project, decision: Decision): void {
    const panel = this.open.get(`${project.key} ${decision.id}`);
    if (panel) panel.reveal();
    else
      this.adopt(
        vscode.window.createWebviewPanel(PANEL_TYPE, titleOf(decision), vscode.ViewColumn.Active),
        project,
        decision,
      );
  }

  private adopt(panel: vscode.WebviewPanel, project: Project, { id }: Decision): void {
    const key = `${project.key} ${id}`;
    // A restored tab comes to life only when it is shown, perhaps after the same decision was opened again.
    this.open.get(key)?.dispose();
    this.open.set(key, panel);
    const host = new DecisionPanel(panel, this.projects, project, id, this.memory);
    panel.onDidDispose(() => {
      host.dispose();
      this.open.delete(key);
    });
    panel.iconPath = panelIcon(this.extensionUri);
    loadPage(panel.webview, this.extensionUri, 'canvas', 'Helm Canvas', 'data-canvas="editor"');
  }
}
