import { setTimeout as sleep } from 'node:timers/promises';
import { withdrawReports } from '../../features/attention/reports';
import { idOf } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { amendAutoplan } from '../../ledger/records/autoplan';
import { replaceFile } from '../../ledger/store/disk';
import { openForWriting } from '../../ledger/store/lock';
import { cleanUpAfterKills } from '../../runtime/guard/stop-agents';
import { isSameProcess, terminate } from '../../system/processes';
import { withdrawDecisions } from './decisions';
import type { RunLog } from './log';
import { renderPlan } from './plan';
import { titleOf } from './view';

const PATIENCE_MS = 10_000;

/** The run finishes the move that it is making, so nothing is paid for twice. */
export function pauseRun(log: RunLog): string {
  openForWriting(log.ledger);
  if (!log.isHeld) throw new Refusal('wrong-state', `The run ${log.id} is not running.`);
  log.set('run', '', { status: 'pausing' });
  return `${log.id} will pause after its current move. "ct2 auto resume" goes on from there.`;
}

/** Ends the run now and for good, with its agent. Its tickets, branches and worktrees stay as they are. */
export async function stopRun(log: RunLog): Promise<string> {
  const [ledger, { isHeld }] = [openForWriting(log.ledger), log];
  const { status, runner } = log.run;
  if (status === 'complete') throw new Refusal('wrong-state', `The run ${log.id} is complete.`);
  log.set('run', '', { status: 'stopped', rule: undefined });
  if (isHeld && runner) terminate(runner.pid);
  for (const deadline = Date.now() + PATIENCE_MS; isHeld && runner && isSameProcess(runner) && Date.now() < deadline;)
    await sleep(25);
  await cleanUpAfterKills(ledger);
  log.readNewEvents();
  await withdrawDecisions({ log, ledger });
  await withdrawReports(ledger, titleOf(log));
  for (const { ticket = '' } of log.all('packet')) amendAutoplan(ledger, idOf(ticket), { held_for: undefined });
  replaceFile(ledger, `${log.folder}/plan.md`, renderPlan(log));
  return `${log.id} is stopped. Its tickets and their work are kept.`;
}
