import { setTimeout as sleep } from 'node:timers/promises';
import { isInRun } from '../../features/goals/goals';
import { Refusal } from '../../ledger/model/problem';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { activityPath, type AgentActivity, isLive, listActivities } from '../../ledger/records/activity';
import { liveRun, markForRun, STOPPED_BY_YOU } from '../../ledger/records/running';
import { savedSnapshot } from '../../ledger/records/step-snapshot';
import { removeFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket } from '../../ledger/tickets/ticket';
import { isSameProcess, killTree, terminate } from '../../system/processes';
import { checkStep } from './undo';

const PATIENCE_MS = 10_000;
/** A run is never killed for one ticket's sake, and a commit hook can take long. */
const RUN_PATIENCE_MS = 120_000;

async function waitWhile(condition: () => boolean, milliseconds: number): Promise<void> {
  for (const deadline = Date.now() + milliseconds; condition() && Date.now() < deadline;) await sleep(25);
}

/** An agent or a check is in a process group of its own, so it outlives a supervisor that was killed. */
function cleanUpAfter(ledger: WritableLedger, activity: AgentActivity): string[] {
  for (const child of [activity.agent, activity.command]) if (child && isSameProcess(child)) killTree(child.pid);
  const snapshot = savedSnapshot(ledger, activity);
  const { violation, warnings = [] } = snapshot ? checkStep(ledger, activity, snapshot, { wasKilled: true }) : {};
  removeFile(ledger, activityPath(activity));
  return violation ? [violation, ...warnings] : warnings;
}

async function cleanUpAfterEach(ledger: WritableLedger, list: () => AgentActivity[]): Promise<string[]> {
  if (list().length === 0) return [];
  return withLedgerLock(ledger, () => list().flatMap((activity) => cleanUpAfter(ledger, activity)));
}

/** Ends what killed supervisors left running, and checks their last steps. Returns what was wrong with those. */
export const cleanUpAfterKills = (ledger: WritableLedger): Promise<string[]> =>
  cleanUpAfterEach(ledger, () => listActivities(ledger).filter((activity) => !isLive(activity)));

/** Tells the run to leave one ticket alone. Returns the run's process, if it has that ticket. */
function takeOutOfRun(ledger: WritableLedger, id: string): number | undefined {
  const [ticket] = isInRun(ledger, id) ? new Catalog(ledger).withId(id).map((file) => readTicket(ledger, file)) : [];
  if (ticket) markForRun(ledger, ticket, { status: 'stopped', reason: STOPPED_BY_YOU });
  return ticket && liveRun(ledger)?.runner.pid;
}

/**
 * Stops the roles at work on a ticket, or all of them, and returns once they have gone. Their work stays where it is.
 * A run goes on with its other tickets. Any other command ends.
 */
export async function stopAgents(ledger: WritableLedger, ticket?: string): Promise<string[]> {
  const others = () => listActivities(ledger, ticket).filter(({ supervisor }) => supervisor.pid !== process.pid);
  const goesOn = ticket === undefined ? undefined : takeOutOfRun(ledger, ticket);
  const [running, run] = [others().filter(isLive), ticket === undefined ? liveRun(ledger) : undefined];
  const supervisors = [...running.map(({ supervisor }) => supervisor), ...(run ? [run.runner] : [])];
  const ending = supervisors.filter(({ pid }) => pid !== goesOn);
  // One process may supervise several roles, and a second signal would cut its clearing up short.
  new Set(ending.map(({ pid }) => pid)).forEach(terminate);
  const lingering = () => ending.filter(isSameProcess);
  await waitWhile(() => lingering().length > 0, PATIENCE_MS);
  for (const { pid } of lingering()) killTree(pid);
  const isStillInRun = () => others().some(({ supervisor }) => supervisor.pid === goesOn && isSameProcess(supervisor));
  await waitWhile(isStillInRun, RUN_PATIENCE_MS);
  if (isStillInRun())
    throw new Refusal(
      'busy',
      `The run is still in a git command or a hook for ${ticket}, and leaves that ticket alone once it ends. "ct2 stop" ends the whole run now.`,
    );
  const stopped = running.map(({ role, ticket }) => `Stopped ${role}${ticket ? ` on ${ticket}` : ''}.`);
  if (stopped.length === 0 && run) stopped.push('Stopped the run.');
  if (stopped.length === 0 && goesOn) stopped.push(`The run will leave ${ticket} alone.`);
  return [...stopped, ...(await cleanUpAfterEach(ledger, () => others().filter((each) => !isLive(each))))];
}
