/** A project has one `ct2 run` at a time. A second one hands its tickets to the first. */

import { landingOf } from '../../core/git/branches/landings';
import { withLease } from '../../core/verify/turns';
import { isInRun } from '../../features/goals/goals';
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { isLive, listActivities } from '../../ledger/records/activity';
import { type LiveRun, liveRun, markForRun, ownerOf, STOPPED_BY_YOU } from '../../ledger/records/running';
import { removeFile, replaceFile } from '../../ledger/store/disk';
import { formatJson } from '../../ledger/text/json';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, type TicketFile } from '../../ledger/tickets/ticket';
import { stopAgents } from '../../runtime/guard/stop-agents';
import { identify } from '../../system/processes';
import { putBackWork } from '../build/set-aside';
import { addAllToGoal } from './goal';

/** Shows these tickets as queued, and has the run take them even if they were stopped, had failed or are in a person's hands. */
export function markQueued(ledger: WritableLedger, { runner }: LiveRun, files: TicketFile[]): void {
  for (const file of files) {
    const ticket = listActivities(ledger, file.id).some(isLive) ? undefined : readTicket(ledger, file);
    if (ticket && (ticket.state !== 'done' || landingOf(ledger, ticket.id) !== 'landed'))
      markForRun(ledger, ticket, { status: 'queued', runner });
  }
}

/** Joining and ending take turns, so that no ticket is handed to a run that has just decided to end. */
export const withRunLock = <T>(ledger: Ledger, use: () => T | Promise<T>): Promise<T> =>
  withLease(ledger, 'run', 1, {}, async () => await use());

export interface JoinRequest {
  tickets: TicketFile[];
  isNamed: boolean;
  /** What the second command asks for, which the first has to give. */
  goal?: string;
  land?: boolean;
  push?: boolean;
  hasLimits?: boolean;
}

/** Call it under the run lock. */
export async function joinRun(ledger: WritableLedger, run: LiveRun, request: JoinRequest): Promise<void> {
  const { tickets, isNamed, goal, land, push, hasLimits } = request;
  const mismatch =
    ((goal || !run.isJoinable) && `works on the goal ${run.goal} alone`) ||
    (land && !run.land && 'does not land its tickets') ||
    (push && !run.push && 'does not push its tickets') ||
    (run.land && !land && 'lands every ticket that it takes, so only a run with --land can join it') ||
    (run.push && !push && 'pushes every ticket that it takes, so only a run with --push can join it') ||
    (hasLimits && 'has its own width and caps');
  if (mismatch)
    throw new Refusal(
      'busy',
      `A run is under way as process ${run.runner.pid}, and it ${mismatch}. Wait for it, or end it with "ct2 stop". Nothing was changed.`,
    );
  await addAllToGoal(ledger, run.goal, tickets);
  if (isNamed) markQueued(ledger, run, tickets);
}

/** Hands tickets to the run that is under way. False if there is none. */
export const queueInRun = (ledger: WritableLedger, request: JoinRequest): Promise<boolean> =>
  withRunLock(ledger, async () => {
    const run = liveRun(ledger);
    if (run) await joinRun(ledger, run, request);
    return run !== undefined;
  });

export function announceRun(ledger: WritableLedger, facts: Omit<LiveRun, 'runner' | 'project'>): LiveRun {
  const run = { ...facts, runner: identify(process.pid), project: ledger.project };
  replaceFile(ledger, paths.liveRun, formatJson(run));
  return run;
}

export function endRun(ledger: WritableLedger): void {
  if (liveRun(ledger)?.runner.pid === process.pid) removeFile(ledger, paths.liveRun);
}

/** Stops the work on one ticket. If a run was building it, it goes back to the backlog, so that the run can go on. */
export async function stopTicket(ledger: WritableLedger, id: string): Promise<string[]> {
  const wasInRun = isInRun(ledger, id);
  const wasAtWork = listActivities(ledger, id).some(isLive);
  const stopped = await stopAgents(ledger, id);
  // A run marks its own tickets. Without the mark, the card would go on saying that someone is at work.
  if (wasAtWork && !wasInRun)
    markForRun(ledger, new Catalog(ledger).read(id), { status: 'stopped', reason: STOPPED_BY_YOU });
  const file = new Catalog(ledger).withId(id).find(({ state }) => state === 'in-progress');
  if (!wasInRun || !file || ownerOf(ledger, id) === 'person') return stopped;
  const { notes, warnings } = await putBackWork(ledger, file.name);
  return [
    ...stopped,
    ...notes,
    ...warnings,
    `${id} is back in the backlog, with its work kept. "ct2 run ${id}" goes on with it.`,
  ];
}
