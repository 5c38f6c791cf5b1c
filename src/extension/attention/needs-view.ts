import * as vscode from 'vscode';
import { baseName } from '../../ledger/paths';
import { openDecision } from '../../ledger/records/decision';
import { plural } from '../../ledger/text/lines';
import { isWaiting, type Need, needsYou } from '../../workflow/attention/needs-you';
import { discard } from '../canvas/discard';
import type { DecisionPanels } from '../canvas/panels';
import { log } from '../log';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { command } from '../ui/failures';
import { uriOf } from '../ui/files';
import { inert, shorten } from '../ui/text';
import { action, icon, type Row, row, RowsView } from '../ui/tree';

interface NeedRow extends Row {
  project: Project;
  need: Need;
  /** The file that it is about, which is what the remedy's command takes. */
  uri: vscode.Uri;
}

const ICONS: Record<Need['kind'], vscode.ThemeIcon> = {
  canvas: icon('map'),
  question: icon('question'),
  blocked: icon('circle-slash', 'list.warningForeground'),
  escalated: icon('warning', 'list.warningForeground'),
  'stuck-review': icon('debug-pause', 'list.warningForeground'),
  overdue: icon('watch', 'list.errorForeground'),
  'failed-gate': icon('error', 'list.errorForeground'),
  regression: icon('bug', 'list.errorForeground'),
  approaching: icon('watch'),
};

const DECIDE = 'ct2.needs.decide';
const SETTLE_MS = 50;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function toRow(project: Project, need: Need, showProject: boolean): NeedRow {
  const { kind, title, detail, remedy, path } = need;
  const uri = uriOf(project.view, path);
  return row(title, {
    project,
    need,
    uri,
    id: `${project.key} ${path}`,
    // The manifest gives each remedy its button.
    contextValue: `need:${remedy}`,
    iconPath: ICONS[kind],
    description: inert(shorten([showProject && project.folder.name, detail].filter(Boolean).join(' · '), 200)),
    tooltip: `${title}\n${shorten(detail, 2000)}`,
    // A click shows the matter. Whatever changes something is on the row's button.
    command: remedy === 'decide' ? action(DECIDE, { project, need }) : action('vscode.open', uri),
  });
}

/** One list, with a badge, of all that waits for a person. It wakes for a changed file or a clock's next step, and moves nothing. */
export class NeedsYouView extends Owner {
  private rows: NeedRow[] = [];
  private readonly tree = this.own(new RowsView('ct2.needsYou', () => this.rows));
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly projects: Projects,
    panels: DecisionPanels,
  ) {
    super();
    this.own(
      projects.onDidChange(() => this.updateIn(SETTLE_MS)),
      projects.onDidTouch(({ impact }) => impact && this.updateIn(SETTLE_MS)),
      command(DECIDE, ({ project, need }: NeedRow) =>
        panels.show(project, openDecision(project.fresh(), baseName(need.path))),
      ),
      command('ct2.needs.discard', ({ project, need }: NeedRow) =>
        discard(project, baseName(need.path).replace(/\.json$/, '')),
      ),
      { dispose: () => clearTimeout(this.timer) },
    );
    this.updateIn(SETTLE_MS);
  }

  private updateIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.update(), Math.min(milliseconds, LONGEST_TIMER_MS));
  }

  private update(): void {
    const all = this.projects.withLedger;
    const found = all.flatMap((project) => {
      try {
        return { project, ...needsYou(project.board.catalog) };
      } catch (error) {
        log.error(`Reading what waits in ${project.key}:`, error);
        return [];
      }
    });
    this.rows = found.flatMap(({ project, needs }) => needs.map((need) => toRow(project, need, all.length > 1)));
    const waiting = this.rows.filter(({ need }) => isWaiting(need)).length;
    this.tree.view.badge = { value: waiting, tooltip: `${plural(waiting, 'thing needs', 'things need')} you` };
    this.tree.view.description = waiting > 0 ? String(waiting) : undefined;
    this.tree.refresh();

    const next = Math.min(...found.map(({ changesAt = Infinity }) => changesAt));
    if (next < Infinity) this.updateIn(next - Date.now());
  }
}
