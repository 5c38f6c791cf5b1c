import type * as vscode from 'vscode';
import { startPlan } from '../../core/reviews/plan';
import { previewNextMove } from '../../features/board/preview';
import { inFile } from '../../ledger/model/problem';
import { STATES } from '../../ledger/model/vocabulary';
import { readTicket } from '../../ledger/tickets/ticket';
import type { Projects } from '../projects/projects';
import { savedTicket, type Target, ticketCommand } from '../projects/target';
import { pickProblem } from '../ui/failures';
import { openFile } from '../ui/files';

async function showBlockers(target: Target): Promise<void> {
  const ticket = await savedTicket(target);
  const ledger = target.project.writable();
  await pickProblem(ledger, `What stops ${ticket.id}`, inFile(ticket.path, await previewNextMove(ledger, ticket)));
}

/** A draft opens with the cursor on its first empty item. */
function openAsMarkdown({ project, file }: Target): Promise<void> {
  const draft = file.state === 'draft' ? readTicket(project.fresh(), file) : undefined;
  const stub = draft?.body.lines.find(({ raw }) => /^- (\[ \] )?$/.test(raw));
  return openFile(project.view, file.path, { line: stub?.number, character: stub?.raw.length });
}

export const ticketCommands = (projects: Projects): vscode.Disposable[] => [
  ticketCommand(projects, 'ct2.openTicket', STATES, openAsMarkdown),
  ticketCommand(projects, 'ct2.showBlockers', STATES, showBlockers),
  ticketCommand(projects, 'ct2.startPlan', ['in-progress'], async (target) => {
    const ledger = target.project.writable();
    await openFile(ledger, startPlan(ledger, await savedTicket(target)), { preview: false });
  }),
];
