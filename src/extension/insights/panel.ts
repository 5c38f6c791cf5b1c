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
import type { Page, PageView } from '../webviews/page';
import { Panels, perProject } from '../webviews/panels';
import { FromInsights, type ToInsights } from './protocol';

const DEBOUNCE_MS = 300;

/** A project's scorecard, live. It reads again only the tickets that changed, and nothing while it is hidden. */
class InsightsPanel extends Owner implements Page<FromInsights> {
  private readonly remembered = new Map<string, TicketFacts>();
  private readonly redraw = this.own(new Debounced(DEBOUNCE_MS, () => this.post().catch(showFailure)));

  constructor(
    private readonly page: PageView<ToInsights>,
    private readonly project: Project,
    projects: Projects,
  ) {
    super();
    this.own(
      projects.onDidTouch(({ project: touched, impact }) => touched === project && impact && this.forget(impact)),
    );
  }

  receive(): void {
    this.redraw.request();
  }

  private forget({ ids, everything }: Impact): void {
    for (const [path, { id }] of this.remembered) if (everything || ids.has(id)) this.remembered.delete(path);
    this.redraw.request();
  }

  private async post(): Promise<void> {
    const { page, project } = this;
    if (!page.visible) return;
    const figures = await insightsOf(project.fresh(), this.remembered);
    const message: ToInsights = { project: project.folder.name, shares: sharesOf(figures), charts: chartsOf(figures) };
    page.post(message);
  }
}

export function provideInsights(extensionUri: vscode.Uri, projects: Projects): vscode.Disposable[] {
  const panels = new Panels(extensionUri, {
    type: 'ct2.insights',
    bundle: 'insights',
    title: 'CT2 Insights',
    messages: FromInsights,
    ...perProject(projects, (view: PageView<ToInsights>, project) => new InsightsPanel(view, project, projects)),
  });
  return [panels, projectCommand(projects, 'ct2.showInsights', ({ key }) => panels.show({ project: key }))];
}
