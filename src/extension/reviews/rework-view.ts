import * as vscode from 'vscode';
import { startPlan } from '../../core/reviews/plan';
import { type Blocker, blockersOfLastRound, reopenBlocker, resolveBlocker } from '../../core/reviews/rework';
import { baseName, paths } from '../../ledger/model/paths';
import type { Ticket } from '../../ledger/tickets/ticket';
import { startOfLine } from '../editor/documents';
import type { FindingSource } from '../moves/lessons';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { showFailure } from '../ui/failures';
import { isSameFile, saveDocuments, uriOf } from '../ui/files';
import { inert } from '../ui/text';
import { action, type Row, row, rowCommand, RowsView, setContext } from '../ui/tree';
import { fileToFix, openFinding } from './finding-place';

interface BlockerRow extends Row, FindingSource {
  project: Project;
  ticket: Ticket;
  finding: Blocker;
}

const OPEN = 'ct2.rework.open';
const { Checked, Unchecked } = vscode.TreeItemCheckboxState;

function rowsOf(project: Project): BlockerRow[] {
  const { view, board } = project;
  return [...board.catalog.tickets(['in-progress'])].flatMap((ticket) =>
    blockersOfLastRound(view, ticket).map((blocker) => {
      const { title, detail, file, line = 1, resolved, sidecar, headingLine } = blocker;
      const raised = file && { project, ticket, round: ticket.round - 1, file, line };
      const isInCode = raised && view.exists(fileToFix(raised).fsPath);
      return row(title, {
        project,
        ticket,
        finding: blocker,
        review: uriOf(view, sidecar),
        description: [ticket.id, file && baseName(file)].filter(Boolean).join(' · '),
        tooltip: [title, detail].filter(Boolean).join('\n\n'),
        checkboxState: project.readOnly ? undefined : resolved ? Checked : Unchecked,
        command: isInCode
          ? action(OPEN, raised)
          : action('vscode.open', uriOf(view, sidecar), { selection: startOfLine(headingLine) }),
      });
    }),
  );
}

async function setResolved({ project, ticket, finding: { title } }: BlockerRow, resolved: boolean): Promise<void> {
  const ledger = project.writable();
  const validateInput = (text: string) =>
    text.trim() === '' ? 'Say what changed. The reviewers will look for it.' : undefined;
  const how =
    resolved &&
    (await vscode.window.showInputBox({
      title: inert(title),
      prompt: 'How did you resolve it?',
      ignoreFocusOut: true,
      validateInput,
    }));
  if (resolved && !how) return;
  await saveDocuments((uri) => isSameFile(uri, uriOf(ledger, paths.plan(ticket.id, ticket.round))));
  if (!how) return reopenBlocker(ledger, ticket, title);
  startPlan(ledger, ticket);
  resolveBlocker(ledger, ticket, title, how);
}

/** The last round's blockers as a checklist. Ticking one writes its line in the plan, and the plan decides what is ticked. */
export class ReworkView extends Owner {
  constructor(projects: Projects) {
    super();
    const rows = () => projects.withLedger.flatMap(rowsOf);
    const tree = this.own(new RowsView('ct2.rework', rows));
    const update = () => {
      const all = rows();
      void setContext('inRework', all.length > 0);
      tree.view.message = `${all.filter(({ finding }) => finding.resolved).length} of ${all.length} resolved. Tick one to say how.`;
      tree.refresh();
    };
    this.own(
      rowCommand(OPEN, openFinding),
      projects.onDidChange(update),
      projects.onDidTouch(({ impact }) => impact && update()),
      tree.view.onDidChangeCheckboxState(async ({ items }) => {
        for (const [item, state] of items) await setResolved(item as BlockerRow, state === Checked).catch(showFailure);
        update();
      }),
    );
    update();
  }
}
