/** Starting a run, and taking one up again. */
import { Refusal } from '../../ledger/model/problem';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { openForWriting, withLedgerLock } from '../../ledger/store/lock';
import { compactTimestamp } from '../../ledger/text/stamps';
import { identify } from '../../system/processes';
import { listRuns, RunLog } from './log';
import { type AutoRequest, harnessOf, millisecondsIn, type Profile } from './profile';

const RECENT_RUNS = 5;

/** Two runs would fight over the one slot. Call it under the ledger lock. */
function claimRun(log: RunLog, fields: object): void {
  log.readNewEvents();
  const rival = listRuns(log.ledger)
    .slice(0, RECENT_RUNS)
    .find((id) => (id === log.id ? log : new RunLog(log.ledger, id)).isHeld);
  if (rival) throw new Refusal('busy', `The run ${rival} is under way. "ct2 auto pause" or "ct2 auto stop" ends it.`);
  log.set('run', '', {
    ...fields,
    status: 'running',
    runner: identify(process.pid),
    mayPush: undefined,
    rule: undefined,
    blocker: undefined,
  });
}

export function beginRun(ledger: WritableLedger, name: string, profile: Profile): Promise<RunLog> {
  return withLedgerLock(ledger, () => {
    let time = Date.now();
    while (listRuns(ledger).some((id) => id.startsWith(compactTimestamp(time)))) time += 1000;
    const log = new RunLog(ledger, `${compactTimestamp(time)}-${name}`);
    claimRun(log, { profile, spentMs: 0 });
    return log;
  });
}

/** `timed` is from now on, and `maxUsd` for the whole run. */
export async function reopenRun(
  log: RunLog,
  { timed, maxUsd }: Pick<AutoRequest, 'timed' | 'maxUsd'> = {},
): Promise<RunLog> {
  if (log.run.status === 'stopped')
    throw new Refusal(
      'wrong-state',
      `The run ${log.id} was stopped for good. Its tickets are kept: "ct2 run" builds those that are sealed.`,
    );
  const { profile, spentMs, status } = log.run;
  const limits = {
    ...(timed && { timeboxMs: spentMs + millisecondsIn(timed), timedFrom: spentMs }),
    ...(maxUsd && { maxUsd }),
  };
  // Only a person can have changed them, since an agent's change to the settings holds every role.
  const fields = { profile: { ...profile, ...limits, harness: harnessOf(log.ledger, profile.issue !== undefined) } };
  if (status !== 'complete') await withLedgerLock(openForWriting(log.ledger), () => claimRun(log, fields));
  return log;
}
