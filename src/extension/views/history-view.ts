import * as vscode from 'vscode';
import { type HistoryEvent, historyOf } from '../../features/board/history';
import { paths } from '../../ledger/model/paths';
import { STATES } from '../../ledger/model/vocabulary';
import { parseTimestamp } from '../../ledger/text/stamps';
import { readTicket } from '../../ledger/tickets/ticket';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { type Target, targetAt, ticketCommand } from '../projects/target';
import { outputFiles } from '../proof/output';
import { Owner } from '../ui/disposables';
import { command } from '../ui/failures';
import { uriOf } from '../ui/files';
import { action, icon, type Row, row, RowsView, setContext } from '../ui/tree';

const VIEW = 'ct2.history';
const ICONS: Record<HistoryEvent['kind'], string> = {
  created: 'add',
  move: 'arrow-right',
  run: 'beaker',
  evidence: 'note',
  review: 'eye',
  message: 'mail',
  regression: 'bug',
};
const WHEN = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' });

function sourceOf(project: Project, id: string, { kind, path, timestamp }: HistoryEvent): vscode.Uri | undefined {
  if (kind === 'regression') return outputFiles.uri(project, `${id} recheck.log`, { regressed: id, at: timestamp });
  if (!path?.startsWith(`${paths.evidence}/`)) return path?.startsWith('.ct2/') ? uriOf(project.view, path) : undefined;
  return outputFiles.uri(project, `${id} run.log`, { record: path });
}

function rowsOf({ project, file: { id } }: Target): Row[] {
  const ledger = project.fresh();
  const [file] = project.board.catalog.withId(id);
  const ticket = file && readTicket(ledger, file);
  return (ticket ? historyOf(ledger, ticket).reverse() : []).map((event) => {
    const { kind, text: summary, detail, ok, timestamp } = event;
    const time = parseTimestamp(timestamp);
    const source = sourceOf(project, id, event);
    return row(summary, {
      description: [time && WHEN.format(time), detail].filter(Boolean).join(' · '),
      tooltip: [summary, detail, timestamp].filter(Boolean).join('\n'),
      iconPath: icon(ICONS[kind], ok === undefined ? undefined : ok ? 'testing.iconPassed' : 'testing.iconFailed'),
      command: source && action('vscode.open', source),
    });
  });
}

/** One ticket's timeline, newest first. It shows when asked for, and then follows the ticket in the editor. */
export class HistoryView extends Owner {
  private target: Target | undefined;
  private readonly tree = this.own(new RowsView(VIEW, () => (this.target ? rowsOf(this.target) : [])));

  constructor(projects: Projects) {
    super();
    this.own(
      ticketCommand(projects, 'ct2.showHistory', STATES, async (target) => {
        await this.show(target);
        await vscode.commands.executeCommand(`${VIEW}.focus`);
      }),
      command('ct2.hideHistory', () => this.show(undefined)),
      projects.onDidTouch(({ project, impact }) => impact && project === this.target?.project && this.tree.refresh()),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        const target = this.target && targetAt(projects, editor?.document.uri);
        if (target) void this.show(target);
      }),
    );
  }

  private async show(target: Target | undefined): Promise<void> {
    this.target = target;
    this.tree.view.description = target?.file.name.replace(/\.md$/, '');
    this.tree.refresh();
    await setContext('historyShown', target !== undefined);
  }
}
