/** `ct2 run`: forge, both lenses and the merge queue, over the tickets of one goal. */

import { blocksOn } from '../../core/tickets/blocked-messages';
import { leaveReport, withdrawReports } from '../../features/attention/reports';
import { assertGoalOpen, inGoal, openGoal, scopeOf, setGoalStatus } from '../../features/goals/goals';
import { recordRoleEvent, writeRoleScope } from '../../features/goals/role-ledger';
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { stampedWith } from '../../ledger/records/checkout-records';
import { clearRunMark, isStopRequested, type LiveRun, liveRun } from '../../ledger/records/running';
import { listSome } from '../../ledger/text/lines';
import type { TicketFile } from '../../ledger/tickets/ticket';
import { settingsHold } from '../../runtime/guard/undo';
import type { RunContext } from '../../runtime/run-context';
import type { ForgeOptions } from '../build/ticket';
import { buildTicket, landTicket, reviewByBoth } from './actions';
import { drive, type Driven } from './drive';
import { addAllToGoal, auditForge, goalFor, ticketsToRun } from './goal';
import { announceRun, endRun, joinRun, markQueued, withRunLock } from './live-run';
import { assertAgentsReady, assertCanLand, parallelObstacle, unbegunTickets, widthOf } from './readiness';
import { summaryOf } from './summary';

/** Every report of a run that stopped early has this topic, so that the next run takes it away. */
const STOPPED_EARLY = 'The run stopped early';

export interface RunRequest extends ForgeOptions {
  queries: string[];
  goal?: string;
  land?: boolean;
  parallel?: number;
  /** Stay alive for replies, and for tickets that are queued or, if none was named, sealed. */
  wait?: boolean;
  hasCaps?: boolean;
}

/** `joined` are the tickets that were handed to a run that was under way already. */
type Started = { run: LiveRun; joined?: TicketFile[] } | undefined;

/** Refuses what cannot work, and then joins the run that is under way or announces this one. Undefined if there is nothing to do. */
export async function startOrJoin(ledger: WritableLedger, request: RunRequest): Promise<Started> {
  const { queries, land = false, push = false, wait = false, parallel } = request;
  if (request.goal && queries.length > 0) throw new Refusal('usage', 'Give tickets or a --goal, not both.');
  assertAgentsReady(ledger);
  if (land) await assertCanLand(ledger);
  const obstacle = parallel && parallel > 1 && (await parallelObstacle(ledger));
  if (obstacle) throw new Refusal('git', `${obstacle} Leave out --parallel.`);

  return withRunLock(ledger, async () => {
    const [tickets, isNamed] = [request.goal ? [] : ticketsToRun(ledger, queries, request), queries.length > 0];
    const live = liveRun(ledger);
    if (live) {
      await joinRun(ledger, live, {
        ...request,
        tickets,
        isNamed,
        hasLimits: request.hasCaps || parallel !== undefined,
      });
      return { run: live, joined: tickets.filter(({ id }) => !isStopRequested(ledger, id)) };
    }
    const goal = request.goal ?? (await goalFor(ledger, tickets, { isNamed, land, wait }));
    if (!goal) return undefined;
    assertGoalOpen(ledger, goal);
    for (const id of stampedWith(ledger, 'run').filter(inGoal(ledger, goal))) clearRunMark(ledger, id);
    await withdrawReports(ledger, STOPPED_EARLY);
    const run = announceRun(ledger, { goal, isJoinable: !request.goal, waits: wait, land, push });
    if (isNamed) markQueued(ledger, run, tickets);
    return { run };
  });
}

async function driveGoal(context: RunContext, { goal }: LiveRun, request: RunRequest): Promise<Driven> {
  const { ledger } = context;
  const takesAll = request.wait && request.queries.length === 0 && !request.goal;
  const width = widthOf(request.parallel);
  const unbegun = (await width(context)) > 1 ? [] : await unbegunTickets(ledger);
  let [surveyed, lastSaid] = ['', ''];
  /** It changes when a second command hands over a ticket. */
  const requests = () =>
    JSON.stringify([
      scopeOf(ledger, goal).tickets.length,
      ...stampedWith(ledger, 'run').map((id) => ledger.modifiedAt(paths.stamp(id, 'run'))),
    ]);

  return drive(context, {
    async wanted(ledger) {
      if (openGoal(ledger, goal).status !== 'open') return undefined;
      if (takesAll) await addAllToGoal(ledger, goal, ticketsToRun(ledger, []));
      surveyed = requests();
      return inGoal(ledger, goal);
    },
    width,
    keepsMarks: true,
    outlastsHolds: request.wait,
    isHandedOver: ({ id }) => unbegun.includes(id),
    build: (action, ticket) => buildTicket(action, ticket, request),
    review: reviewByBoth,
    land: request.land
      ? async (action, ticket) => {
          const followUp = await landTicket(action, ticket);
          if (followUp) await withRunLock(ledger, () => addAllToGoal(ledger, goal, [followUp]));
        }
      : undefined,
    onHalt(_, id, { message }) {
      const command = ['ct2 run', id, request.land && '--land', request.push && '--push'].filter(Boolean).join(' ');
      const advice = request.wait && blocksOn(ledger, id).length === 0 ? `\n"${command}" tries it again.` : '';
      context.say(`${id} is blocked. ${message}${advice}`);
    },
    async waits(_context, _survey, { waiting }) {
      if (!request.wait)
        return withRunLock(ledger, () => {
          if (requests() !== surveyed) return true;
          endRun(ledger);
          return false;
        });
      const text = `Waiting for ${waiting.size > 0 ? `you on ${listSome([...waiting.keys()])}, or for ` : ''}another ticket. Ctrl+C ends the run.`;
      const news = `${context.usages.length} ${text}`;
      if (news !== lastSaid) context.say(text);
      lastSaid = news;
      return true;
    },
  });
}

export async function runGoal(context: RunContext, run: LiveRun, request: RunRequest) {
  const [{ ledger }, { goal }] = [context, run];
  writeRoleScope(ledger, 'forge', goal);
  const { blocked, halt } = await driveGoal(context, run, request)
    .catch(async (error: unknown) => {
      // Stopping it is how a waiting run ends.
      if (context.progress.signal?.aborted)
        summaryOf(context, await auditForge(context, goal, new Map()), request).forEach((line) => context.say(line));
      throw error;
    })
    .finally(() => endRun(ledger));
  if (halt)
    await recordRoleEvent(ledger, 'forge', goal, {
      type: 'wait_state',
      wait_state: halt.state,
      evidence: halt.message,
    });

  const audited = await auditForge(context, goal, new Map([...blocked].map(([id, { message }]) => [id, message])));
  const isLanded = !request.land || audited.tickets.every(({ landing = 'landed' }) => landing === 'landed');
  const audit = { ...audited, complete: audited.complete && isLanded };
  if (audit.complete) await setGoalStatus(ledger, goal, 'complete');
  const lines = summaryOf(context, audit, { halt, land: request.land });
  const isStuck = halt?.options.isGeneral && halt.options.cause !== 'environment' && !settingsHold(ledger);
  await leaveReport(ledger, audit.objective, lines[0]!, lines, { needsPerson: false });
  if (isStuck) await leaveReport(ledger, STOPPED_EARLY, halt.message, lines);
  return { audit, lines, halt };
}
