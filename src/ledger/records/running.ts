/** What a run lets others know: that it is alive, and where each ticket stands with it. */
import * as z from 'zod/mini';
import { isSameFolder } from '../../system/files';
import { isSameProcess } from '../../system/processes';
import { paths } from '../model/paths';
import type { Ledger, WritableLedger } from '../reader/ledger';
import { type ShapeOf, shapeReader } from '../text/shape';
import type { Ticket } from '../tickets/ticket';
import { processSchema } from './activity';
import { stamp } from './checkout-records';

const parseLiveRun = shapeReader(() =>
  z.object({
    runner: processSchema(),
    project: z.string(),
    goal: z.string(),
    /** It made its goal itself, so more tickets may be added to that. */
    isJoinable: z.boolean(),
    waits: z.boolean(),
    land: z.boolean(),
    push: z.boolean(),
  }),
);
export type LiveRun = ShapeOf<typeof parseLiveRun>;

/** The `ct2 run` that is under way in this project. A copy of the project has the original's record. */
export function liveRun(ledger: Ledger): LiveRun | undefined {
  const run = parseLiveRun(ledger.readIfAble(paths.liveRun));
  return run && isSameProcess(run.runner) && isSameFolder(run.project, ledger.project) ? run : undefined;
}

/** Who has a ticket that is in progress. `parallel` is an agent that works beside others, and leaves the slot free. */
export const ownerRecord = stamp('owner', () => z.object({ owner: z.enum(['person', 'agent', 'parallel']) }));
export type TicketOwner = NonNullable<ReturnType<typeof ownerRecord.read>>['owner'];

/** Release 0.1.0 recorded no owner, but forge left its stamp on what it had begun. */
export const ownerOf = (ledger: Ledger, id: string): TicketOwner =>
  ownerRecord.read(ledger, id)?.owner ?? (ledger.exists(paths.stamp(id, 'forge')) ? 'agent' : 'person');

const runMarkRecord = stamp('run', () =>
  z.object({
    status: z.enum(['queued', 'stopped', 'failed']),
    reason: z.optional(z.string()),
    stage: z.string(),
    runner: z.optional(processSchema()),
  }),
);
export type RunMark = NonNullable<ReturnType<typeof runMarkRecord.read>>;

export const STOPPED_BY_YOU = 'You stopped it.';

/** It changes when a ticket moves on, and not when it is merely put back. */
export const stageOf = ({ sealed, round, state }: Ticket): string =>
  `${sealed} ${round} ${state === 'in-progress' ? 'backlog' : state}`;

/** A mark lasts until its ticket moves on. A place in the queue also ends with its run. */
export function runMarkOf(ledger: Ledger, ticket: Ticket): RunMark | undefined {
  const mark = runMarkRecord.read(ledger, ticket.id);
  return mark?.stage === stageOf(ticket) && (!mark.runner || isSameProcess(mark.runner)) ? mark : undefined;
}

export const markForRun = (ledger: WritableLedger, ticket: Ticket, mark: Omit<RunMark, 'stage'>): void =>
  runMarkRecord.write(ledger, ticket.id, { ...mark, stage: stageOf(ticket) });

export const isStopRequested = (ledger: Ledger, id: string): boolean =>
  runMarkRecord.read(ledger, id)?.status === 'stopped';

export function clearRunMark(ledger: WritableLedger, id: string): void {
  if (ledger.exists(runMarkRecord.pathOf(id))) runMarkRecord.remove(ledger, id);
}
