import * as vscode from 'vscode';
import { INCLUDE_FILE, includeInCheckouts } from '../../core/git/setup/local-files';
import { suggestedSetUp } from '../../core/git/setup/set-up';
import { saveSetUp } from '../../core/git/setup/setting';
import { listSome } from '../../ledger/text/lines';
import type { CheckoutFix } from '../../system/progress';
import { Project } from '../projects/project';
import { inert } from '../ui/text';

const [COPY, SET_UP] = ['Copy Into Checkouts', 'Set the Set-Up Command'];

async function askForSetUp(project: Project): Promise<void> {
  const command = await vscode.window.showInputBox({
    title: 'Set Up Fresh Checkouts',
    prompt: 'The command that installs and builds what the checks need. It is saved as worktree_setup in harness.yaml.',
    value: await suggestedSetUp(project.writable()),
    ignoreFocusOut: true,
  });
  if (!command?.trim()) return;
  saveSetUp(project.writable(), command.trim());
  void vscode.window.showInformationMessage('The set-up command is saved. Run the ticket again.');
}

/** Offers the change that would let the checks start in a fresh checkout. */
export async function offerRemedy(project: Project, { include }: CheckoutFix): Promise<void> {
  const choice = await (include.length > 0
    ? vscode.window.showWarningMessage(
        inert(`The checks need ${listSome(include)}, which git ignores. Copy it into the checkouts where agents work?`),
        COPY,
        SET_UP,
      )
    : vscode.window.showWarningMessage('A fresh checkout lacks something that the checks need.', SET_UP));
  if (choice === SET_UP) await askForSetUp(project);
  if (choice !== COPY) return;
  await includeInCheckouts(project.writable(), include);
  void vscode.window.showInformationMessage(
    inert(`${INCLUDE_FILE} now lists ${listSome(include)}. Run the ticket again.`),
  );
}
