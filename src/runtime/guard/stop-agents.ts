import { setTimeout as sleep } from 'node:timers/promises';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { activityPath, type AgentActivity, isLive, listActivities } from '../../ledger/records/activity';
import { savedSnapshot } from '../../ledger/records/step-snapshot';
import { removeFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { isSameProcess, killTree, terminate } from '../../system/processes';
import { checkStep } from './undo';

const PATIENCE_MS = 10_000;

/** An agent or a check is in a process group of its own, so it outlives a supervisor that was killed. */
function cleanUpAfter(ledger: WritableLedger, activity: AgentActivity): string[] {
  for (const child of [activity.agent, activity.command]) if (child && isSameProcess(child)) killTree(child.pid);
  const snapshot = savedSnapshot(ledger, activity);
  const finding = snapshot && checkStep(ledger, activity, snapshot, { wasKilled: true });
  removeFile(ledger, activityPath(activity));
  return finding ? [finding] : [];
}

async function cleanUpAfterEach(ledger: WritableLedger, list: () => AgentActivity[]): Promise<string[]> {
  if (list().length === 0) return [];
  return withLedgerLock(ledger, () => list().flatMap((activity) => cleanUpAfter(ledger, activity)));
}

/** Ends what killed supervisors left running, and checks their last steps. Returns what was wrong with those. */
export const cleanUpAfterKills = (ledger: WritableLedger): Promise<string[]> =>
  cleanUpAfterEach(ledger, () => listActivities(ledger).filter((activity) => !isLive(activity)));

/** Stops the roles at work on a ticket, or all of them, and returns once they have gone. Their work stays where it is. */
export async function stopAgents(ledger: WritableLedger, ticket?: string): Promise<string[]> {
  const others = () => listActivities(ledger, ticket).filter(({ supervisor }) => supervisor.pid !== process.pid);
  const running = others().filter(isLive);
  // One process may supervise several roles, and a second signal would cut its clearing up short.
  new Set(running.map(({ supervisor }) => supervisor.pid)).forEach(terminate);
  for (const deadline = Date.now() + PATIENCE_MS; running.some(isLive) && Date.now() < deadline;) await sleep(25);
  for (const { supervisor } of running.filter(isLive)) killTree(supervisor.pid);
  const stopped = running.map(({ role, ticket }) => `Stopped ${role}${ticket ? ` on ${ticket}` : ''}.`);
  return [...stopped, ...(await cleanUpAfterEach(ledger, others))];
}
