/** The editor keeps one waiting run for each project, and hands it every card that is started. */

import { ticketsToRun } from '../../flows/backlog/goal';
import { queueInRun } from '../../flows/backlog/live-run';
import { parallelObstacle } from '../../flows/backlog/readiness';
import { Refusal } from '../../ledger/model/problem';
import { Ledger } from '../../ledger/reader/ledger';
import { isLive, listActivities } from '../../ledger/records/activity';
import { liveRun, ownerOf } from '../../ledger/records/running';
import { saveSetting } from '../../ledger/setup/save-setting';
import type { TicketFile } from '../../ledger/tickets/ticket';
import type { DecisionPanels } from '../canvas/panels';
import { askConsent } from '../moves/consent';
import { Project } from '../projects/project';
import { confirm, showFailure } from '../ui/failures';
import { ensureAgent } from './choose-agent';
import { runRole } from './run-role';

const [SEVERAL, ONE] = ['Several at a Time', 'One at a Time'];
const SEVERAL_WIDTH = 3;

/** The answer is saved as the setting, so the question comes once. */
async function askForWidth(project: Project): Promise<void> {
  if (project.fresh().config.parallel !== undefined || (await parallelObstacle(project.fresh()))) return;
  const detail = `Up to ${SEVERAL_WIDTH} tickets are then built at once, each in a worktree of its own. They finish sooner, and use up your agents' limits sooner. Your answer is saved as max_concurrent_worktrees in harness.yaml.`;
  const choice = await confirm('Build several tickets at a time?', detail, SEVERAL, ONE);
  if (choice)
    saveSetting(project.writable(), 'circuit_breaker.max_concurrent_worktrees', choice === ONE ? 1 : SEVERAL_WIDTH);
}

/** Every sealed ticket that is open, but for those that a person is working on. */
export function runnableTickets(ledger: Ledger): TicketFile[] {
  const tickets = ticketsToRun(ledger, []).filter(
    ({ id, state }) => state !== 'in-progress' || ownerOf(ledger, id) !== 'person',
  );
  if (tickets.length === 0) throw new Refusal('not-found', 'No sealed ticket waits for an agent.');
  return tickets;
}

export async function queueTickets(project: Project, panels: DecisionPanels, tickets: TicketFile[]): Promise<void> {
  if (!(await ensureAgent(project, ['forge', 'lens-cc', 'lens-cx']))) return;
  await project.saveCode();
  await askConsent(project);
  const run = liveRun(project.fresh());
  const more = [run?.land && 'lands', run?.push && 'pushes'].filter(Boolean).join(' and ');
  if (
    more &&
    !(await confirm('Add it to the run that is under way?', `That run also ${more} every ticket that it takes.`, 'Add'))
  )
    return;
  const isAtWork = run && listActivities(project.fresh()).some(isLive);
  if (isAtWork || tickets.length > 1) await askForWidth(project);
  if (await queueInRun(project.writable(), { tickets, isNamed: true, land: run?.land, push: run?.push })) return;
  // It outlives this command, for as long as its terminal is open.
  runRole(project, panels, ['run', '--wait', ...tickets.map(({ id }) => id)], { reveal: false }).catch(showFailure);
}
