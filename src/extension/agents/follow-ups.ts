/** Resolve Conflict and Fix Regression: one follow-up for a done ticket, given to an agent or to the person. */

import path from 'node:path';
import * as vscode from 'vscode';
import { landingOf } from '../../core/git/branches/landings';
import { mendedBy, unmergedFiles } from '../../core/git/checkouts/merge';
import { workdirOf } from '../../core/git/files/workdir';
import { sealedFollowUp } from '../../core/landing/follow-up';
import type { Card } from '../../features/board/card';
import { landFailureRecord } from '../../ledger/records/checkout-records';
import { readRegression } from '../../ledger/records/regression';
import { openTicket } from '../../ledger/tickets/catalog';
import { Git } from '../../system/git';
import { rootOf } from '../../system/worktrees';
import type { DecisionPanels } from '../canvas/panels';
import { Project } from '../projects/project';
import { Projects } from '../projects/projects';
import { savedTicket, type Target, ticketCommand } from '../projects/target';
import { runTaskForReport } from '../tasks/run';
import { confirm } from '../ui/failures';
import { uriOf } from '../ui/files';
import { inert } from '../ui/text';
import { queueTickets } from './queue';

const [AGENT, MYSELF] = ['With an Agent', 'Myself'];

interface GitExtension {
  getAPI(version: 1): { openRepository(root: vscode.Uri): Thenable<unknown> };
}

async function openConflicts(workdir: string): Promise<void> {
  const git = await Git.open(workdir);
  const files = (git ? await unmergedFiles(git) : []).map((file) => vscode.Uri.file(path.resolve(workdir, file)));
  if (!git || files.length === 0) return;
  const extension = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
  // The merge editor belongs to VS Code's git extension, which has to know the worktree first.
  const isKnown = await extension?.getAPI(1).openRepository(vscode.Uri.file(await rootOf(git)));
  for (const file of files) await vscode.commands.executeCommand(isKnown ? 'git.openMergeEditor' : 'vscode.open', file);
}

const cannotLand = ({ id }: Card, { view, board }: Project): boolean =>
  landingOf(view, id, board.landings) === 'conflicting' || Boolean(landFailureRecord.read(view, id)?.needs_follow_up);
const hasRegressed = ({ id }: Card, { view }: Project): boolean => readRegression(view, id) !== undefined;

export function followUpCommands(projects: Projects, panels: DecisionPanels): vscode.Disposable[] {
  const fix = (question: (id: string) => string, detail: string) => async (target: Target) => {
    const [{ project }, done] = [target, await savedTicket(target)];
    const choice = await confirm(question(done.id), detail, AGENT, MYSELF);
    if (!choice) return;
    await project.saveCode();
    const followUp = await sealedFollowUp(project.writable(), done);
    if (choice === AGENT) return queueTickets(project, panels, [followUp]);
    if (!mendedBy(followUp))
      return vscode.commands.executeCommand<void>('ct2.pickup', uriOf(project.view, followUp.path));
    const { ok, notes = [] } = await runTaskForReport(project, ['follow-up', done.id, '--start']);
    if (!ok) return;
    if (notes.length > 0) void vscode.window.showInformationMessage(inert(notes.at(-1)!));
    const ledger = project.fresh();
    await vscode.commands.executeCommand('ct2.showTicket', uriOf(ledger, openTicket(ledger, followUp.name).path));
    await openConflicts(workdirOf(ledger, followUp));
  };
  return [
    ticketCommand(
      projects,
      'ct2.resolveConflict',
      { states: ['done'], only: cannotLand, none: 'No done ticket has a conflict that waits to be resolved.' },
      fix(
        (id) => `Who is to resolve the conflict of ${id}?`,
        'A follow-up ticket merges the base branch in, in a worktree of its own. Once it is reviewed, land it, and both tickets land.',
      ),
    ),
    ticketCommand(
      projects,
      'ct2.fixRegression',
      { states: ['done'], only: hasRegressed, none: 'No done ticket has a regression that waits to be fixed.' },
      fix((id) => `Who is to fix the regression of ${id}?`, 'A follow-up ticket makes the failing checks pass again.'),
    ),
  ];
}
