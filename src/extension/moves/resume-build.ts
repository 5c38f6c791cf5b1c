import * as vscode from 'vscode';
import { blocksOn } from '../../core/tickets/blocked-messages';
import { isInRun } from '../../features/goals/goals';
import { isLive, listActivities } from '../../ledger/records/activity';
import { autoplanHold } from '../../ledger/records/autoplan';
import { runMarkOf } from '../../ledger/records/running';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket } from '../../ledger/tickets/ticket';
import { Project } from '../projects/project';
import { uriOf } from '../ui/files';

/** Goes on with a ticket whose builder has been answered, in the way that it was started. A live run does that itself. */
export async function resumeBuild(project: Project, id: string): Promise<void> {
  const ledger = project.fresh();
  const file = new Catalog(ledger)
    .withId(id)
    .find(({ state }) => ['backlog', 'rejected', 'in-progress'].includes(state));
  const ticket = file && readTicket(ledger, file);
  if (!ticket || isInRun(ledger, id) || autoplanHold(ledger, id) || listActivities(ledger, id).some(isLive)) return;
  if (blocksOn(ledger, id).length > 0) return;
  await vscode.commands.executeCommand(runMarkOf(ledger, ticket) ? 'ct2.run' : 'ct2.build', uriOf(ledger, ticket.path));
}
