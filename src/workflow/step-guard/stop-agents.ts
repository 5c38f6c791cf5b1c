import { setTimeout as sleep } from 'node:timers/promises';
import type { Ledger } from '../../ledger/ledger';
import { type Activity, activityPath, isLive, listActivities } from '../../ledger/records/activity';
import { removeFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { isSameProcess, killTree, terminate } from '../../system/processes';
import { savedSurvey } from './survey';
import { checkStep } from './undo';

const PATIENCE_MS = 10_000;

/** An agent or a check is in a process group of its own, so it outlives a supervisor that was killed. */
function clearUpAfter(ledger: Ledger, activity: Activity): string[] {
  for (const child of [activity.agent, activity.command]) if (child && isSameProcess(child)) killTree(child.pid);
  const survey = savedSurvey(ledger, activity);
  const finding = survey && checkStep(ledger, activity, survey, { wasKilled: true });
  removeFile(ledger, activityPath(activity));
  return finding ? [finding] : [];
}

async function clearUpAfterEach(ledger: Ledger, list: () => Activity[]): Promise<string[]> {
  if (list().length === 0) return [];
  return withLedgerLock(ledger, () => list().flatMap((activity) => clearUpAfter(ledger, activity)));
}

/** Ends what killed supervisors left running, and checks their last steps. Returns what was wrong with those. */
export const clearUpAfterKills = (ledger: Ledger): Promise<string[]> =>
  clearUpAfterEach(ledger, () => listActivities(ledger).filter((activity) => !isLive(activity)));

/** Stops the roles at work on a ticket, or all of them, and returns once they have gone. Their work stays where it is. */
export async function stopAgents(ledger: Ledger, ticket?: string): Promise<string[]> {
  const others = () => listActivities(ledger, ticket).filter(({ supervisor }) => supervisor.pid !== process.pid);
  const running = others().filter(isLive);
  // One process may supervise several roles, and a second signal would cut its clearing up short.
  new Set(running.map(({ supervisor }) => supervisor.pid)).forEach(terminate);
  for (const deadline = Date.now() + PATIENCE_MS; running.some(isLive) && Date.now() < deadline;) await sleep(25);
  for (const { supervisor } of running.filter(isLive)) killTree(supervisor.pid);
  const stopped = running.map(({ role, ticket }) => `Stopped ${role}${ticket ? ` on ${ticket}` : ''}.`);
  return [...stopped, ...(await clearUpAfterEach(ledger, others))];
}
