import * as vscode from 'vscode';
import { describeUsage } from '../../features/insights/cost';
import { outcomeOf, usagesOf } from '../../flows/supervisor/handoff';
import { listRuns, RunLog } from '../../flows/supervisor/log';
import { runViewOf } from '../../flows/supervisor/view';
import { isLive, listActivities } from '../../ledger/records/activity';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { runTask } from '../tasks/run';
import { Debounced } from '../ui/debounced';
import { Owner } from '../ui/disposables';
import { confirm, showFailure } from '../ui/failures';
import { openFile } from '../ui/files';
import { ProjectPanels } from '../webviews/project-panels';
import { FromRunPanel, type ShownRun, type ToRunPanel } from './protocol';

const DEBOUNCE_MS = 100;
const NEWS = /^\.ct2\/(runs|runtime\/agents)\//;

/** A project's newest run, live. It reads only the events that are new. */
class RunPanel extends Owner {
  private log: RunLog | undefined;
  private readonly redraw = this.own(new Debounced(DEBOUNCE_MS, () => this.post()));

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly project: Project,
    projects: Projects,
  ) {
    super();
    this.own(
      panel.webview.onDidReceiveMessage((message) =>
        this.receive(message).catch((error) => showFailure(error, project.view)),
      ),
      projects.onDidTouch(
        ({ project: touched, impact }) =>
          touched === project &&
          (impact?.everything || impact?.paths.some((path) => NEWS.test(path))) &&
          this.redraw.request(),
      ),
      // A runner that is killed writes no last event.
      vscode.tasks.onDidEndTask(() => this.redraw.request()),
    );
  }

  private current(): ShownRun | undefined {
    const ledger = this.project.fresh();
    const [id] = listRuns(ledger);
    if (id !== this.log?.id) this.log = id === undefined ? undefined : new RunLog(ledger, id);
    const { log } = this;
    log?.readNewEvents();
    if (!log?.run?.profile) return undefined;
    const [view, usages] = [runViewOf(log), usagesOf(log)];
    const doing = listActivities(ledger)
      .filter(isLive)
      .map(({ role, step }) => `${role}: ${step}`);
    const at = ledger.modifiedAt(`${log.folder}/plan.md`) ?? Date.now();
    return {
      ...view,
      outcome: outcomeOf(log, view),
      cost: usages.length > 0 ? describeUsage(usages) : 'nothing spent yet',
      doing,
      at,
    };
  }

  private async post(): Promise<void> {
    if (this.panel.visible)
      await this.panel.webview.postMessage({
        run: this.current(),
        readOnly: this.project.readOnly,
      } satisfies ToRunPanel);
  }

  private async receive(unchecked: unknown): Promise<unknown> {
    const { data: message } = FromRunPanel.safeParse(unchecked);
    const { project, log } = this;
    if (message?.kind === 'ready') return this.post();
    if (message?.kind === 'start') return vscode.commands.executeCommand('ct2.auto', { project });
    if (!message || !log) return;
    switch (message.kind) {
      case 'resume':
        return vscode.commands.executeCommand('ct2.auto.resume', { project });
      case 'pause':
        return runTask(project, ['auto', 'pause', log.id]);
      case 'stop':
        return (
          (await confirm(
            'Stop this run for good?',
            'Its tickets and their work are kept. To go on later, pause it instead.',
            'Stop',
          )) && runTask(project, ['auto', 'stop', log.id])
        );
      case 'plan':
        return openFile(project.view, `${log.folder}/plan.md`);
      case 'ticket':
        return openFile(project.view, new Catalog(project.fresh()).find(message.id).path);
    }
  }
}

export const runPanels = (extensionUri: vscode.Uri, projects: Projects): ProjectPanels =>
  new ProjectPanels(extensionUri, 'run', 'Auto Run', (panel, project) => new RunPanel(panel, project, projects));
