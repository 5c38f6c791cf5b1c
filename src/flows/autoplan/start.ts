import { agentFor } from '../../agents/choose';
import { issueNumberOf } from '../../core/tickets/issue-fields';
import { GitHub } from '../../features/github/client';
import { loadIssue, refuseAs } from '../../features/github/issues';
import { Refusal } from '../../ledger/model/problem';
import { OPEN_STATES } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { Catalog } from '../../ledger/tickets/catalog';
import { assertAgentsReady } from '../backlog/readiness';
import { beginRun, reopenRun } from '../supervisor/begin';
import { listRuns, RunLog } from '../supervisor/log';
import { assertDeliverable, harnessOf } from '../supervisor/profile';
import { assertUntaken, baseFor } from './issue';

export interface AutoplanRequest {
  number: number;
  yes?: boolean;
  interactive?: boolean;
  parallel?: boolean;
  maxUsd?: number;
}

const CYCLES = 2;

function unfinishedRun(ledger: Ledger, number: number): RunLog | undefined {
  const logs = listRuns(ledger).flatMap((id) => (id.endsWith(`-issue-${number}`) ? new RunLog(ledger, id) : []));
  return logs.find((log) => log.get('run', '')?.profile && !['complete', 'stopped'].includes(log.run.status));
}

async function newRun(ledger: WritableLedger, { number, interactive, maxUsd }: AutoplanRequest): Promise<RunLog> {
  const harness = harnessOf(ledger, true);
  await assertDeliverable(ledger, 'pr');
  agentFor(ledger, 'helm');
  assertAgentsReady(ledger);
  const github = new GitHub(ledger.project);
  const issue = await loadIssue(github, number);
  const unreadable = refuseAs('GitHub could not be read, so nothing was started');
  await assertUntaken(github, issue).catch(unreadable);
  await baseFor(ledger, github, issue).catch(unreadable);
  const rival = [...new Catalog(ledger).tickets(OPEN_STATES)].find((ticket) => issueNumberOf(ticket) === number);
  if (rival) throw new Refusal('conflict', `Issue ${number} is ${rival.name} already. Go on with that, or drop it.`);

  return beginRun(ledger, `issue-${number}`, {
    mode: 'autoplan',
    target: `#${number} ${issue.title}`,
    source: issue.url,
    issue: { number, interactive },
    boundary: [],
    strategy: ledger.config.gitStrategy,
    harness,
    generated: {},
    delivery: 'pr',
    explorers: 1,
    reviewUntil: 'P2',
    maxRounds: CYCLES,
    maxPackets: 1,
    maxUsd,
    stopCondition: 'both reviewers approve its pull request',
  });
}

/** Takes up the issue's unfinished run, if it has one. What the user allows is for this command alone. */
export async function startAutoplan(ledger: WritableLedger, request: AutoplanRequest): Promise<RunLog> {
  const earlier = unfinishedRun(ledger, request.number);
  const log = earlier ? await reopenRun(earlier, request) : await newRun(ledger, request);
  log.set('run', '', { mayPush: request.yes, inParallel: request.parallel });
  return log;
}
