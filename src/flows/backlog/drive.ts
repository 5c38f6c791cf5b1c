/** Moves tickets on, by a policy, until each is done, escalated or held. Every command that works on tickets goes through here. */
import { setTimeout as sleep } from 'node:timers/promises';
import { checkDurations } from '../../core/lifecycle/breakers';
import { blocksOn } from '../../core/tickets/blocked-messages';
import { Refusal } from '../../ledger/model/problem';
import { type Side, SIDES, type State } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { isLive, listActivities } from '../../ledger/records/activity';
import {
  clearRunMark,
  isStopRequested,
  markForRun,
  ownerOf,
  runMarkOf,
  stageOf,
  STOPPED_BY_YOU,
} from '../../ledger/records/running';
import { Catalog, ticketWith } from '../../ledger/tickets/catalog';
import { assertWhole, Ticket } from '../../ledger/tickets/ticket';
import { execute, type Survey, type Work } from '../../runtime/executor';
import { settingsHold } from '../../runtime/guard/undo';
import { asHalt, Halt } from '../../runtime/halt';
import type { RunContext } from '../../runtime/run-context';
import type { Action } from '../../runtime/scheduler';
import { type Outlook, surveyTickets } from './survey';

const RETRY_MS = 250;
/** How often in a row a ticket may turn out to be in other hands before that counts as a failure. */
const MOST_RETRIES = 40;
/** How long whoever stopped a ticket has to move it, before the run looks at it again. */
const MOVE_PATIENCE_MS = 10_000;

export interface Policy {
  /** Asked before each choice, so that the set can change and the run can be paused. Undefined ends it. */
  wanted: (ledger: WritableLedger) => Promise<Outlook['isWanted'] | undefined> | Outlook['isWanted'] | undefined;
  /** What is left out is not done. */
  build?: (context: RunContext, ticket: Ticket) => Promise<void>;
  review?: (context: RunContext, ticket: Ticket) => Promise<void>;
  land?: (context: RunContext, ticket: Ticket) => Promise<void>;
  /** The reviews that `review` gives. Both by default. */
  sides?: readonly Side[];
  width?: (context: RunContext) => number | Promise<number>;
  isHandedOver?: Outlook['isHandedOver'];
  insists?: boolean;
  /** It shows on each card where the ticket stands, and takes a person's Stop and Start from there. */
  keepsMarks?: boolean;
  waits?: Work['waits'];
  /** After a change to the settings during a step, wait until a person has looked at it, rather than end. */
  outlastsHolds?: boolean;
  onHalt?: (context: RunContext, id: string, halt: Halt) => void;
}

export interface Driven {
  /** Why each unfinished ticket is so, by id. */
  blocked: Map<string, Halt>;
  /** What ended the run while there was still work, if anything did. */
  halt?: Halt;
}

/** A ticket that failed is left alone until it moves on, is started again, or a person who was told of it has answered. */
interface Hold {
  halt: Halt;
  stage: string;
  isAsked: boolean;
}

class Driver implements Work {
  readonly holds = new Map<string, Hold>();
  halt: Halt | undefined;
  private readonly retries = new Map<string, number>();
  readonly isStopped: Work['isStopped'];
  readonly waits: Work['waits'];

  constructor(
    { ledger }: RunContext,
    private readonly policy: Policy,
  ) {
    this.isStopped = policy.keepsMarks ? (id) => isStopRequested(ledger, id) : undefined;
    this.waits = policy.waits;
  }

  private markOf = (ledger: Ledger, ticket: Ticket) => (this.policy.keepsMarks ? runMarkOf(ledger, ticket) : undefined);

  private holdOn(ledger: Ledger, ticket: Ticket): string | undefined {
    const [hold, mark] = [this.holds.get(ticket.id), this.markOf(ledger, ticket)];
    if (mark?.status === 'stopped') return mark.reason;
    const isAnswered = hold?.isAsked && blocksOn(ledger, ticket.id).length === 0;
    if (isAnswered || mark?.status === 'queued' || hold?.stage !== stageOf(ticket)) this.holds.delete(ticket.id);
    return this.holds.get(ticket.id)?.halt.message;
  }

  async survey(context: RunContext, running: Action[]): Promise<Survey | undefined> {
    const [{ ledger }, { policy }] = [context, this];
    const isWanted = this.halt ? undefined : await policy.wanted(ledger);
    if (!isWanted) return undefined;
    const rules = {
      width: (await policy.width?.(context)) ?? 1,
      builds: Boolean(policy.build),
      lands: Boolean(policy.land),
    };
    const isAbandoned = (id: string) =>
      ownerOf(ledger, id) !== 'person' &&
      !running.some((each) => each.id === id) &&
      !listActivities(ledger, id).some(isLive);
    if (rules.builds && !policy.insists && new Catalog(ledger).files(['in-progress']).some(({ id }) => isAbandoned(id)))
      await checkDurations(ledger, isAbandoned);
    const isPaused = policy.outlastsHolds && settingsHold(ledger);
    const tickets = await surveyTickets(ledger, {
      isWanted,
      holdOn: (ticket) => this.holdOn(ledger, ticket) ?? (isPaused ? isPaused.trim() : undefined),
      isHandedOver: (ticket) =>
        this.markOf(ledger, ticket)?.status === 'queued' || Boolean(policy.isHandedOver?.(ticket)),
      insists: policy.insists,
      sides: policy.review ? (policy.sides ?? SIDES) : [],
      rules,
      running,
    });
    return { tickets, rules };
  }

  async perform(context: RunContext, { kind, id }: Action): Promise<void> {
    const { ledger } = context;
    const ticket = ticketWith(ledger, id);
    if (!ticket || !STATES_OF[kind].includes(ticket.state) || this.markOf(ledger, ticket)?.status === 'stopped') return;
    clearRunMark(ledger, id);
    try {
      await this.policy[kind]!(context, assertWhole(ticket));
      this.retries.delete(id);
    } catch (error) {
      if (this.isStopped?.(id)) return this.afterStop(context, ticket, kind);
      const retries = this.retries.set(id, (this.retries.get(id) ?? 0) + 1).get(id)!;
      const isOvertaken = error instanceof Refusal && error.code === 'busy' && !this.policy.insists;
      if (isOvertaken && retries < MOST_RETRIES) return sleep(RETRY_MS);
      this.retries.delete(id);
      return this.hold(context, id, asHalt(error));
    }
    if (this.isStopped?.(id)) await this.afterStop(context, ticket, kind);
  }

  /** Whoever stopped a builder is about to move its ticket, and the run would otherwise find the slot taken. */
  private async afterStop({ ledger }: RunContext, { id }: Ticket, kind: Action['kind']): Promise<void> {
    const ticket = kind === 'build' ? ticketWith(ledger, id) : undefined;
    if (!ticket || ticket.state === 'draft') return;
    markForRun(ledger, ticket, { status: 'stopped', reason: STOPPED_BY_YOU });
    const deadline = Date.now() + MOVE_PATIENCE_MS;
    while (ticket.state === 'in-progress' && ledger.exists(ticket.path) && Date.now() < deadline) await sleep(25);
  }

  private hold(context: RunContext, id: string, halt: Halt): void {
    const { ledger } = context;
    if (this.policy.outlastsHolds && settingsHold(ledger)) return context.warn(halt.message);
    const ticket = ticketWith(ledger, id);
    if (halt.options.isGeneral) this.halt ??= halt;
    if (!ticket) return;
    this.holds.set(id, { halt, stage: stageOf(ticket), isAsked: blocksOn(ledger, id).length > 0 });
    if (halt.options.isGeneral) return;
    if (this.policy.keepsMarks) markForRun(ledger, ticket, { status: 'failed', reason: halt.message });
    this.policy.onHalt?.(context, id, halt);
  }
}

const STATES_OF: Record<Action['kind'], State[]> = {
  build: ['backlog', 'rejected', 'in-progress'],
  review: ['in-review'],
  land: ['done'],
};

export async function drive(context: RunContext, policy: Policy): Promise<Driven> {
  const driver = new Driver(context, policy);
  const waiting = await execute(context, driver);
  const blocked = new Map([...(waiting ?? [])].map(([id, why]) => [id, new Halt('blocked_by_policy', why)]));
  for (const [id, { halt }] of driver.holds) if (!waiting || waiting.has(id)) blocked.set(id, halt);
  const calledOff = waiting ? undefined : new Halt('user_input_pending', 'The goal is no longer open.');
  return { blocked, halt: driver.halt ?? calledOff };
}
