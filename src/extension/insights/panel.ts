import * as vscode from 'vscode';
import { chartsOf, sharesOf } from '../../features/insights/charts';
import type { TicketFacts } from '../../features/insights/facts';
import { insightsOf } from '../../features/insights/insights';
import type { Impact } from '../../ledger/live/ledger-index';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { projectCommand } from '../projects/target';
import { Debounced } from '../ui/debounced';
import { Owner } from '../ui/disposables';
import { showFailure } from '../ui/failures';
import { ProjectPanels } from '../webviews/project-panels';
import type { ToInsights } from './protocol';

const DEBOUNCE_MS = 300;

/** A project's scorecard, live. It reads again only the tickets that changed, and nothing while it is hidden. */
class InsightsPanel extends Owner {
  private readonly remembered = new Map<string, TicketFacts>();
  private readonly redraw = this.own(new Debounced(DEBOUNCE_MS, () => this.post().catch(showFailure)));

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly project: Project,
    projects: Projects,
  ) {
    super();
    this.own(
      panel.webview.onDidReceiveMessage(() => this.redraw.request()),
      projects.onDidTouch(({ project: touched, impact }) => touched === project && impact && this.forget(impact)),
    );
  }

  private forget({ ids, everything }: Impact): void {
    for (const [path, { id }] of this.remembered) if (everything || ids.has(id)) this.remembered.delete(path);
    this.redraw.request();
  }

  private async post(): Promise<void> {
    const { panel, project } = this;
    if (!panel.visible) return;
    const figures = await insightsOf(project.fresh(), this.remembered);
    const message: ToInsights = { project: project.folder.name, shares: sharesOf(figures), charts: chartsOf(figures) };
    await panel.webview.postMessage(message);
  }
}

export function provideInsights(extensionUri: vscode.Uri, projects: Projects): vscode.Disposable[] {
  const open = (panel: vscode.WebviewPanel, project: Project) => new InsightsPanel(panel, project, projects);
  const panels = new ProjectPanels(extensionUri, 'insights', 'CT2 Insights', open);
  return [panels, projectCommand(projects, 'ct2.showInsights', (project) => panels.show(project))];
}
