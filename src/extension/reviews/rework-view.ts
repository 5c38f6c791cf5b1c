import * as vscode from 'vscode';
import { startPlan } from '../../core/reviews/plan';
import { type Blocker, blockersOfLastRound, reopenBlocker, resolveBlocker } from '../../core/reviews/rework';
import { baseName, paths } from '../../ledger/model/paths';
import type { Ticket } from '../../ledger/tickets/ticket';
import { startOfLine } from '../editor/documents';
import type { FindingSource } from '../moves/lessons';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { workingFile } from '../proof/code-diff';
import { Owner } from '../ui/disposables';
import { showFailure } from '../ui/failures';
import { isSameFile, saveDocuments, uriOf } from '../ui/files';
import { inert } from '../ui/text';
import { action, type Row, row, RowsView, setContext } from '../ui/tree';

interface BlockerRow extends Row, FindingSource {
  project: Project;
  ticket: Ticket;
  finding: Blocker;
}

const { Checked, Unchecked } = vscode.TreeItemCheckboxState;

function rowsOf(project: Project): BlockerRow[] {
  const { view, board } = project;
  return [...board.catalog.tickets(['in-progress'])].flatMap((ticket) =>
    blockersOfLastRound(view, ticket).map((blocker) => {
      const { title, detail, file, line = 1, resolved, sidecar, headingLine } = blocker;
      const inCode = file && view.exists(workingFile(project, file).fsPath);
      const [uri, at] = inCode ? [workingFile(project, file), line] : [uriOf(view, sidecar), headingLine];
      return row(title, {
        project,
        ticket,
        finding: blocker,
        review: uriOf(view, sidecar),
        description: file ? `${baseName(file)}:${line}` : baseName(sidecar),
        tooltip: [title, detail].filter(Boolean).join('\n\n'),
        checkboxState: project.readOnly ? undefined : resolved ? Checked : Unchecked,
        command: action('vscode.open', uri, { selection: startOfLine(at) }),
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
      tree.view.description = `${all.filter(({ finding }) => finding.resolved).length} of ${all.length} resolved`;
      tree.refresh();
    };
    this.own(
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
