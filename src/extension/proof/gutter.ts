import * as vscode from 'vscode';
import { proofOf } from '../../core/verify/criteria-proof';
import type { ProofState } from '../../ledger/model/vocabulary';
import { startOfLine, ticketIn } from '../editor/documents';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { isUncompared, PROOF_LOOKS } from './criterion-lenses';

/** A mark beside each criterion of a sealed ticket. Each state has its own shape, as its lens has. */
export class ProofGutter extends Owner {
  private readonly marks = new Map<ProofState, vscode.TextEditorDecorationType>();

  constructor(
    extensionUri: vscode.Uri,
    private readonly projects: Projects,
  ) {
    super();
    for (const state of Object.keys(PROOF_LOOKS) as ProofState[]) {
      const gutterIconPath = vscode.Uri.joinPath(extensionUri, 'media', `proof-${state}.svg`);
      this.marks.set(
        state,
        this.own(vscode.window.createTextEditorDecorationType({ gutterIconPath, gutterIconSize: '14px' })),
      );
    }
    this.own(
      projects.onDidTouch(() => this.draw()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.draw(document)),
    );
    this.draw();
  }

  private draw(only?: vscode.TextDocument): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const open = !only || editor.document === only ? ticketIn(this.projects, editor.document) : undefined;
      if (!open || open.ticket.state === 'draft') continue;
      const { project, ticket } = open;
      const proof = proofOf(project.view, ticket, project.board.workOn(ticket.path)?.fingerprint).filter(
        (each) => !isUncompared(open, each),
      );
      for (const [state, mark] of this.marks) {
        editor.setDecorations(
          mark,
          proof.filter((each) => each.state === state).map(({ line }) => startOfLine(line)),
        );
      }
    }
  }
}
