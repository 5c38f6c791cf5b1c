import * as vscode from 'vscode';
import { describeDoing } from '../../features/activity/wording';
import { describeUsage } from '../../features/insights/cost';
import { handoffOf, outcomeOf, usagesOf } from '../../flows/supervisor/handoff';
import { listRuns, RunLog } from '../../flows/supervisor/log';
import { runViewOf } from '../../flows/supervisor/view';
import type { Ledger } from '../../ledger/reader/ledger';
import { isLive, listActivities } from '../../ledger/records/activity';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { runTask } from '../tasks/run';
import { Debounced } from '../ui/debounced';
import { Owner } from '../ui/disposables';
import { confirm } from '../ui/failures';
import { openFile, uriOf } from '../ui/files';
import type { Page, PageView } from '../webviews/page';
import { Panels, perProject } from '../webviews/panels';
import { FromRunPanel, type ShownRun, type ToRunPanel } from './protocol';

const DEBOUNCE_MS = 100;
const NEWS = /^\.ct2\/(runs|runtime\/agents)\//;

/** A project's newest run, live. It reads only the events that are new. */
class RunPanel extends Owner implements Page<FromRunPanel> {
  private log: RunLog | undefined;
  private readonly redraw = this.own(new Debounced(DEBOUNCE_MS, () => this.post()));

  constructor(
    private readonly page: PageView<ToRunPanel>,
    private readonly project: Project,
    projects: Projects,
  ) {
    super();
    this.own(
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
      .map(({ role, step }) => describeDoing(role, step));
    const at = ledger.modifiedAt(`${log.folder}/plan.md`) ?? Date.now();
    return {
      ...view,
      outcome: outcomeOf(log, view),
      handoff:
        view.status === 'running' || view.status === 'pausing'
          ? []
          : handoffOf(log, view)
              .slice(1)
              .filter((line) => !line.startsWith('"ct2 ')),
      cost: usages.length > 0 ? describeUsage(usages) : 'nothing spent yet',
      doing,
      at,
    };
  }

  get ledger(): Ledger {
    return this.project.view;
  }

  private post(): void {
    if (this.page.visible) this.page.post({ run: this.current(), readOnly: this.project.readOnly });
  }

  async receive(message: FromRunPanel): Promise<unknown> {
    const { project, log } = this;
    if (message.kind === 'ready') return this.post();
    if (message.kind === 'start') return vscode.commands.executeCommand('ct2.auto', { project });
    if (!log) return;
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
        return vscode.commands.executeCommand(
          'ct2.showTicket',
          uriOf(project.view, new Catalog(project.fresh()).find(message.id).path),
        );
    }
  }
}

export const runPanels = (extensionUri: vscode.Uri, projects: Projects) =>
  new Panels(extensionUri, {
    type: 'ct2.run',
    bundle: 'run',
    title: 'Auto Run',
    messages: FromRunPanel,
    ...perProject(projects, (view: PageView<ToRunPanel>, project) => new RunPanel(view, project, projects)),
  });

export type RunPanels = ReturnType<typeof runPanels>;
