import * as vscode from 'vscode';
import { isWaiting, type Need, needsYou } from '../../features/attention/needs-you';
import { answer, PERMISSION } from '../../features/decisions/questions';
import { baseName, idOf } from '../../ledger/model/paths';
import { inPlainWords } from '../../ledger/model/plain-words';
import { openDecision } from '../../ledger/records/decision';
import { fromProse } from '../../ledger/text/body';
import { plural } from '../../ledger/text/lines';
import { setLongTimeout } from '../../system/timers';
import { discard } from '../canvas/discard';
import { type DecisionPanels, showDecision } from '../canvas/panels';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { confirm } from '../ui/failures';
import { uriOf } from '../ui/files';
import { log } from '../ui/log';
import { inert, shorten } from '../ui/text';
import { action, icon, looksOf, type Row, row, rowCommand, RowsView } from '../ui/tree';
import { forgetDeleted, restoreDeleted, showDeleted } from './deleted-files';

interface NeedRow extends Row {
  project: Project;
  need: Need;
  /** The file that it is about, which is what the remedy's command takes. */
  uri: vscode.Uri;
}

const ICONS: Record<Need['kind'], vscode.ThemeIcon> = {
  canvas: icon('map'),
  question: icon('question'),
  permission: icon('shield', 'list.warningForeground'),
  blocked: icon('circle-slash', 'list.warningForeground'),
  escalated: icon('warning', 'list.warningForeground'),
  'stuck-review': icon('debug-pause', 'list.warningForeground'),
  overdue: icon('watch', 'list.errorForeground'),
  'failed-gate': icon('error', 'list.errorForeground'),
  regression: icon('bug', 'list.errorForeground'),
  'quick-fix': icon('zap'),
  unlanded: icon('git-merge'),
  parked: icon('archive'),
  deleted: icon('trash', 'list.warningForeground'),
  'dropped-dependency': icon('debug-disconnect', 'list.warningForeground'),
  report: icon('report'),
  approaching: icon('watch'),
};

const OPEN = 'ct2.needs.open';
const DEBOUNCE_MS = 50;

function toRow(project: Project, need: Need, showProject: boolean): NeedRow {
  const { kind, title, detail, remedy, path } = need;
  const uri = uriOf(project.view, path);
  // A message is the same row wherever its claim has moved it.
  const id = `${project.key} ${path.includes('/inbox/') ? baseName(path) : path}`;
  return row(title, {
    project,
    need,
    uri,
    id,
    // The manifest gives each remedy its button.
    contextValue: `need:${remedy === 'follow-up' ? kind : remedy}`,
    iconPath: ICONS[kind],
    description: inert(
      shorten(
        [showProject && project.folder.name, inPlainWords(detail.replace(/^ct2-[\w-]+: /, ''))]
          .filter(Boolean)
          .join(' · '),
        200,
      ),
    ),
    tooltip: `${title}\n${shorten(detail, 2000)}`,
    // A click shows the matter. Whatever changes something is on the row's button.
    command: action(OPEN, { id }),
  });
}

/** One list, with a badge, of all that waits for a person. It wakes for a changed file or a clock's next step, and moves nothing. */
export class NeedsYouView extends Owner {
  private rows: NeedRow[] = [];
  private readonly tree = this.own(new RowsView('ct2.needsYou', () => this.rows));
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly projects: Projects,
    private readonly panels: DecisionPanels,
  ) {
    super();
    this.own(
      projects.onDidChange(() => this.updateIn(DEBOUNCE_MS)),
      projects.onDidTouch(({ impact }) => impact && this.updateIn(DEBOUNCE_MS)),
      rowCommand(OPEN, ({ id }: Row) => this.open(id)),
      rowCommand('ct2.needs.discard', ({ project, need }: NeedRow) =>
        discard(project, [baseName(need.path).replace(/\.json$/, '')]),
      ),
      ...Object.entries(PERMISSION).map(([name, choice]) =>
        rowCommand(`ct2.needs.${name}`, ({ project, need }: NeedRow) =>
          answer(project.writable(), baseName(need.path), [choice]),
        ),
      ),
      rowCommand('ct2.needs.restore', ({ project }: NeedRow) => restoreDeleted(project)),
      rowCommand('ct2.needs.forget', ({ project }: NeedRow) => forgetDeleted(project)),
      { dispose: () => clearTimeout(this.timer) },
    );
    this.updateIn(DEBOUNCE_MS);
  }

  private open(id: string | undefined): unknown {
    const { project, need, uri } = this.rows.find((each) => each.id === id) ?? {};
    if (!project || !need) return;
    if (need.kind === 'deleted') return showDeleted(project);
    if (need.kind === 'report')
      return /^Auto(plan)?\b/.test(need.title)
        ? vscode.commands.executeCommand('ct2.auto.show', { project })
        : confirm(need.title, shorten(inPlainWords(fromProse(need.detail.replace(/^ct2-run: /, ''))), 3000));
    const [file] =
      need.ticket && need.kind !== 'canvas' && need.kind !== 'question'
        ? project.board.catalog.withId(idOf(need.ticket))
        : [];
    const isOnPanel =
      file &&
      (need.path === file.path || need.remedy === 'permit' || (need.remedy === 'reply' && file.state !== 'in-review'));
    if (isOnPanel) return vscode.commands.executeCommand('ct2.showTicket', uriOf(project.view, file.path));
    return need.remedy === 'decide' || need.remedy === 'permit'
      ? showDecision(this.panels, project, openDecision(project.fresh(), baseName(need.path)))
      : vscode.commands.executeCommand('vscode.open', uri);
  }

  /** A redraw can swallow a click, and a busy ledger changes all the time. So rows that look the same are kept. */
  private show(rows: NeedRow[]): void {
    if (looksOf(rows) === looksOf(this.rows))
      return rows.forEach((each, index) => Object.assign(this.rows[index]!, each));
    this.rows = rows;
    const waiting = rows.filter(({ need }) => isWaiting(need)).length;
    this.tree.view.badge = { value: waiting, tooltip: `${plural(waiting, 'thing needs', 'things need')} you` };
    this.tree.view.description = waiting > 0 ? String(waiting) : undefined;
    this.tree.refresh();
  }

  private updateIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setLongTimeout(() => this.update(), milliseconds);
  }

  private update(): void {
    const all = this.projects.withLedger;
    const found = all.flatMap((project) => {
      try {
        return { project, ...needsYou(project.board.catalog, Date.now(), project.board.landings) };
      } catch (error) {
        log.error(`Reading what waits in ${project.key}:`, error);
        return [];
      }
    });
    this.show(found.flatMap(({ project, needs }) => needs.map((need) => toRow(project, need, all.length > 1))));

    const next = Math.min(...found.map(({ changesAt = Infinity }) => changesAt));
    if (next < Infinity) this.updateIn(next - Date.now());
  }
}
