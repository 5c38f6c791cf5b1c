/** One role's turn at one ticket: the calls that it makes, and what they cost. */
import path from 'node:path';
import type * as z from 'zod/mini';
import { answerSchema, judgeAnswer } from '../agents/answer';
import { type Agent, signInAdvice, titleOf } from '../agents/choose';
import { type Called, Conversation } from '../agents/conversation';
import { StepRecorder } from '../agents/step-recorder';
import { isPassing } from '../agents/trouble';
import { obstacleTo } from '../agents/usable';
import { PRODUCTS } from '../agents/vendors';
import { checkoutVariables } from '../core/git/setup/variables';
import { hiddenFromLenses } from '../core/reviews/visibility';
import type { CheckProgress } from '../core/verify/run-checks';
import { describeDoing, describeEvent } from '../features/activity/wording';
import { describeUsage, usdOf } from '../features/insights/cost';
import { backUpNow } from '../ledger/backup/mirror';
import { restoreLedger } from '../ledger/backup/restore';
import { LEDGER, paths } from '../ledger/model/paths';
import type { Role } from '../ledger/model/vocabulary';
import { isRestorable, ownBackup } from '../ledger/reader/backup-place';
import type { AgentActivity } from '../ledger/records/activity';
import type { AgentEvent } from '../ledger/records/agent-events';
import { takeSnapshot } from '../ledger/records/step-snapshot';
import { recordCost, type Usage } from '../ledger/records/telemetry';
import { replaceFile } from '../ledger/store/disk';
import { withLedgerLock } from '../ledger/store/lock';
import { listSome } from '../ledger/text/lines';
import { identify } from '../system/processes';
import { maskSecrets } from '../system/secrets';
import { oneLine } from '../system/terminal-text';
import { formatDuration } from '../system/time';
import { fingerprintCode } from './code-watch';
import { checkRepository, lookAtRepository } from './guard/repository';
import { checkStep, forbiddenWrite, settingsHold } from './guard/undo';
import { Halt } from './halt';
import { Permissions } from './permissions';
import { projectRules } from './project-rules';
import { answerFormat, whatMayRun } from './prompt';
import { backOff, MOST_WAITS, waitWithClocksStopped } from './rate-limit';
import type { RunContext } from './run-context';
import { TicketLease } from './ticket-lease';

const DEFAULT_MINUTES = 30;

export interface Step<Answer> {
  name: string;
  prompt: string;
  /** What is new since the last step, for a builder whose session is still open. */
  followUp?: string;
  /** What people have said and what CT2 has found since then, for the log. */
  news?: AgentEvent[];
  answer: z.ZodMiniType<Answer>;
  /** What is wrong with an answer of the right shape. */
  faultsOf?: (answer: Answer) => string[];
  cwd: string;
  /** The commands that it may run. Without them, the step may change no file. */
  mayBuildWith?: string[];
  env?: NodeJS.ProcessEnv;
}

export interface Assignment {
  role: Role;
  agent: Agent;
  ticket?: string;
  maxCalls?: number;
  /** Tells apart several of one role that work at once. */
  seat?: number;
}

/** For jobs that run at once. If one fails, the others still get to clear up. */
export async function allSettled<T>(jobs: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}

export class AgentJob {
  calls = 0;
  private readonly usages: Usage[] = [];
  /** The builder's, which stays open between its steps. */
  private building: Conversation | undefined;
  private rules: Promise<string[]> | undefined;

  private constructor(
    readonly context: RunContext,
    readonly assignment: Assignment,
    private readonly lease: TicketLease,
  ) {}

  /** Refuses if another process has this role on this ticket. */
  static work<T>(context: RunContext, assignment: Assignment, use: (job: AgentJob) => Promise<T>): Promise<T> {
    const { role, seat, ticket } = assignment;
    return TicketLease.hold(context, { role: [role, seat].filter(Boolean).join('-'), ticket }, (lease) => {
      replaceFile(context.ledger, paths.activeRole, `${role}\n`);
      const job = new AgentJob(context, assignment, lease);
      return use(job).finally(() => job.building?.close());
    });
  }

  private get activity(): AgentActivity {
    return this.lease.activity;
  }

  get progress(): CheckProgress {
    return this.lease.progress;
  }

  /** Tells the card and the terminal. */
  doing(step: string): void {
    const { ticket, role } = this.assignment;
    const { onStep = (text: string) => this.context.say([ticket, text].filter(Boolean).join(' ')) } = this.progress;
    onStep(describeDoing(role, step));
    this.lease.show({ step });
  }

  get hasCallsLeft(): boolean {
    return this.calls < (this.assignment.maxCalls ?? Infinity);
  }

  /** Returns a valid answer, after asking once more at most, or halts. */
  async ask<Answer>(step: Step<Answer>): Promise<Answer> {
    const { ticket, agent } = this.assignment;
    const obstacle = agent.vendor && (await obstacleTo(agent.vendor, agent.argv[0]));
    if (obstacle)
      throw new Halt(
        'blocked_by_policy',
        `${PRODUCTS[agent.vendor!].title} was not started: ${obstacle.cause}. ${obstacle.fix}`,
        { isGeneral: true },
      );

    const rules = await (this.rules ??= projectRules(this.context.ledger, ticket));
    const format = answerFormat(answerSchema(step.answer));
    const allowed = step.mayBuildWith ? whatMayRun(step.mayBuildWith) : [];
    let asked: Step<Answer> = {
      ...step,
      prompt: [step.prompt, ...allowed, ...rules, format].join('\n\n'),
      followUp: step.followUp && `${step.followUp}\n\n${format}`,
    };
    for (let isLast = false; ; isLast = true) {
      const judged = judgeAnswer((await this.callUntilAnswered(asked)).answer, step.answer, step.faultsOf);
      if ('answer' in judged) return judged.answer;
      if ('blocked' in judged) throw new Halt('user_input_pending', judged.blocked, { tell: judged.blocked });
      if (isLast || !this.hasCallsLeft)
        throw this.halt('blocked_by_policy', `gave no valid answer to the ${step.name} step. ${judged.fault}`);
      const again = `Your last answer could not be used. ${judged.fault} Any edits that you made are still there. Answer again.`;
      asked = {
        ...asked,
        prompt: `${asked.prompt}\n\n${again}`,
        followUp: `${again}\n\n${format}`,
        news: [{ type: 'feedback', text: `The answer could not be used. ${judged.fault}` }],
      };
    }
  }

  private halt(state: Halt['state'], what: string, isGeneral = false): Halt {
    const { role, agent } = this.assignment;
    return new Halt(
      state,
      `The agent of ${role} (${agent.name}) ${what} Its transcript is ${this.activity.transcript}`,
      { isGeneral },
    );
  }

  private async callUntilAnswered<Answer>(step: Step<Answer>): Promise<Called> {
    const { context, assignment } = this;
    for (let waits = 0; ; waits++) {
      context.assertMayGoOn();
      if (this.usdLeft <= 0)
        throw new Halt(
          'budget_limited',
          `${assignment.role} has spent its max_usd of $${assignment.agent.settings.max_usd}.`,
        );
      this.doing(step.name);
      const called = await this.guardedCall(step);
      const { stopped, trouble } = called;
      if (stopped) context.assertWithinCaps();
      if (stopped === 'timed-out')
        throw this.halt(
          'budget_limited',
          `gave no answer in ${this.minutes} min, and was stopped. timeout_min sets that limit.`,
        );
      if (stopped) throw this.halt('blocked_by_policy', 'flooded its output, and was stopped.');
      if (!trouble) return called;
      if (trouble.kind === 'unusable') throw this.halt('blocked_by_policy', `cannot be used. ${trouble.detail}`, true);
      if (trouble.kind === 'signed-out')
        throw this.halt(
          'blocked_by_policy',
          `is signed out. ${signInAdvice(assignment.agent)} ${trouble.detail}`,
          true,
        );
      if (trouble.kind === 'out-of-credit')
        throw this.halt(
          'budget_limited',
          `has no credit or quota left. Add some, and run it again. ${trouble.detail}`,
          true,
        );
      if (!isPassing(trouble.kind))
        throw this.halt(
          trouble.kind === 'failed' ? 'blocked_by_policy' : 'budget_limited',
          `failed. ${trouble.detail}`,
        );

      const isDown = trouble.kind === 'unavailable';
      const pause = trouble.retryAfterMs ?? backOff(waits);
      if (!context.options.patient || waits >= MOST_WAITS || pause > context.millisecondsLeft)
        throw this.halt(
          'budget_limited',
          `${isDown ? 'cannot reach its service' : 'is rate-limited'}. Try again later. ${trouble.detail}`,
          true,
        );
      this.calls--;
      this.doing(`${isDown ? 'the service is down' : 'rate-limited'}, waiting ${formatDuration(pause)}`);
      await waitWithClocksStopped(context.ledger, assignment.ticket, pause, context.progress.signal);
    }
  }

  private get minutes(): number {
    return this.assignment.agent.settings.timeout_min ?? DEFAULT_MINUTES;
  }

  private get usdLeft(): number {
    const share = this.context.usdLeft / (this.context.options.width ?? 1);
    return Math.min(share, (this.assignment.agent.settings.max_usd ?? Infinity) - usdOf(this.usages));
  }

  /** However the call ends, what it changed is compared with what the role may write. */
  private async guardedCall<Answer>(step: Step<Answer>): Promise<Called> {
    const { ledger } = this.context;
    const { role } = this.assignment;
    const code = step.mayBuildWith ? undefined : await fingerprintCode(ledger, step.cwd);
    const snapshot = await withLedgerLock(ledger, () => takeSnapshot(ledger, this.activity));
    backUpNow(ledger).forEach((warning) => this.context.warn(warning));
    const repository = await lookAtRepository(ledger);
    const [outcome] = await Promise.allSettled([this.call(step)]);
    if (isRestorable(ledger, paths.protocolVersion)) {
      restoreLedger(ledger, { from: ownBackup(ledger)?.id });
      this.context.warn(
        `${LEDGER}/ was deleted during the ${step.name} step of ${role}, and has been restored from its backup.`,
      );
    }

    const { violation, warnings } = await withLedgerLock(ledger, () => checkStep(ledger, this.activity, snapshot), {
      anyProtocol: true,
    });
    warnings.push(...(await checkRepository(ledger, this.activity, repository)));
    warnings.forEach((warning) => this.context.warn(warning));
    if (violation) throw new Halt('blocked_by_policy', violation, { isGeneral: settingsHold(ledger) !== undefined });
    if (outcome.status === 'rejected') throw outcome.reason;
    const { changed = [] } = code ? await fingerprintCode(ledger, step.cwd, code.fingerprint) : {};
    if (changed.length === 0) return outcome.value;
    const evidence = `The ${step.name} step of ${role} failed: it may only read, and ${listSome(changed)} changed.`;
    throw new Halt(
      'blocked_by_policy',
      `${evidence} Its transcript is ${this.activity.transcript}`,
      forbiddenWrite(role),
    );
  }

  /** Only a builder goes on in an earlier session. Planners and reviewers always start fresh. */
  private async conversationFor<Answer>({
    name,
    cwd,
    mayBuildWith,
    answer,
    env,
    followUp,
  }: Step<Answer>): Promise<Conversation> {
    const [{ ledger }, { role, ticket, agent }, { usdLeft }] = [this.context, this.assignment, this];
    if (mayBuildWith && followUp && this.building?.remembers) return this.building;
    if (mayBuildWith) await this.building?.close();
    const conversation = new Conversation(agent, {
      cwd,
      schema: answerSchema(answer),
      writes: mayBuildWith !== undefined,
      hidden: role.startsWith('lens-') ? hiddenFromLenses(ledger) : undefined,
      maxUsd: Number.isFinite(usdLeft) ? usdLeft : undefined,
      env: {
        ...checkoutVariables(ledger, cwd),
        CT2_ROLE: role,
        CT2_STEP: name,
        CT2_TICKET: ticket ?? '',
        CT2_PROJECT: ledger.project,
        ...env,
      },
    });
    return mayBuildWith ? (this.building = conversation) : conversation;
  }

  private async call<Answer>(step: Step<Answer>): Promise<Called> {
    const { context, usdLeft } = this;
    const [{ ledger }, { name, cwd, mayBuildWith: commands }] = [context, step];
    const { role, ticket, agent } = this.assignment;
    const recorder = new StepRecorder(ledger, [ticket, this.activity.role, name].filter(Boolean).join('-'));
    const conversation = await this.conversationFor(step);
    const continues = conversation.remembers;
    const prompt = continues ? step.followUp! : step.prompt;
    recorder.note(`$ ${conversation.commandLine.join(' ')}\n\n=== Prompt ===\n${prompt}\n\n=== Output ===`);
    recorder.record({ type: 'step', role, step: name, agent: titleOf(agent), continues });
    step.news?.forEach(recorder.record);

    const emit = (event: AgentEvent) => {
      recorder.record(event);
      if (event.type === 'tool' || event.type === 'edit')
        this.lease.showLatest(oneLine(maskSecrets(describeEvent(event))));
    };
    const onWaiting = (isWaiting: boolean) => this.lease.show({ isWaiting });
    const started = Date.now();
    let called: Called | undefined;
    this.calls++;
    context.progress.onWait?.(`${role}: ${name}`);
    try {
      return (called = await conversation.prompt({
        prompt,
        emit,
        permit: new Permissions(context, { role, ticket, cwd, commands, emit, onWaiting }).permit,
        maxUsd: usdLeft,
        timeoutMs: Math.min(this.minutes * 60_000, context.millisecondsLeft + 1),
        signal: context.progress.signal,
        onStart: (pid) => this.lease.show({ agent: identify(pid), transcript: recorder.transcript }),
      }));
    } finally {
      if (!commands || !called || called.trouble || called.stopped) {
        if (commands) this.building = undefined;
        await conversation.close();
      }
      recorder.finish(called, Date.now() - started);
      const { usage = {}, exitCode = 130 } = called ?? {};
      for (const usages of [this.usages, context.usages]) usages.push(usage);
      const facts = {
        role: `ct2-${role}`,
        ticket,
        goal: context.options.goal,
        step: name,
        command: path.basename(agent.argv[0]),
      };
      recordCost(ledger, { ...usage, ...facts, exit_code: exitCode, duration_ms: Date.now() - started }, started);
      this.lease.show({ agent: undefined, latest: undefined, cost: describeUsage(this.usages) });
      if (called && usage.usd === undefined && Number.isFinite(usdLeft))
        context.warn(`${agent.name} reports no cost, so a cap in dollars cannot hold it. Cap its time or tokens.`);
    }
  }
}
