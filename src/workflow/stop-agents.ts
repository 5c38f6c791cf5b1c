import { setTimeout as sleep } from 'node:timers/promises';
import type { Ledger } from '../ledger/ledger';
import { type Activity, activityPath, isLive, listActivities } from '../ledger/records/activity';
import { removeFile } from '../ledger/store/disk';
import { isSameProcess, killTree, terminate } from '../system/processes';

const PATIENCE_MS = 10_000;

/** An agent is in a process group of its own, so it outlives a supervisor that was killed. */
export function clearUpAfter(ledger: Ledger, activity: Activity): void {
  if (activity.agent && isSameProcess(activity.agent)) killTree(activity.agent.pid);
  removeFile(ledger, activityPath(activity));
}

/** Stops the roles at work on a ticket, or all of them, and returns once they have gone. Their work stays where it is. */
export async function stopAgents(ledger: Ledger, ticket?: string): Promise<string[]> {
  const others = () => listActivities(ledger, ticket).filter(({ supervisor }) => supervisor.pid !== process.pid);
  const running = others().filter(isLive);
  // One process may supervise several roles, and a second signal would cut its clearing up short.
  new Set(running.map(({ supervisor }) => supervisor.pid)).forEach(terminate);
  for (const deadline = Date.now() + PATIENCE_MS; running.some(isLive) && Date.now() < deadline;) await sleep(25);
  for (const { supervisor } of running.filter(isLive)) killTree(supervisor.pid);
  for (const activity of others()) clearUpAfter(ledger, activity);
  return running.map(({ role, ticket }) => `Stopped ${role}${ticket ? ` on ${ticket}` : ''}.`);
}
