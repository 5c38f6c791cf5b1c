/** One role's turn at one ticket: its claim on it, the calls that it makes, and what they cost. */
import path from 'node:path';
import type * as z from 'zod/mini';
import { answerSchema, judgeAnswer } from '../agents/answer';
import { callAgent, type Called } from '../agents/call';
import { type Agent, VENDOR_ADVICE } from '../agents/choose';
import { Transcript } from '../agents/transcript';
import { backUpNow } from '../ledger/backup/mirror';
import { isRestorable, ownBackup } from '../ledger/backup/place';
import { restoreLedger } from '../ledger/backup/restore';
import { LEDGER, paths } from '../ledger/paths';
import { Refusal } from '../ledger/problem';
import { type Activity, activityPath, isLive, listActivities } from '../ledger/records/activity';
import { recordCost, type Usage } from '../ledger/records/telemetry';
import { removeFile, replaceFile } from '../ledger/store/disk';
import { withLedgerLock } from '../ledger/store/lock';
import { formatJson } from '../ledger/text/json';
import { listSome } from '../ledger/text/lines';
import type { Role } from '../ledger/vocabulary';
import { identify } from '../system/processes';
import { describeUsage, usdOf } from '../workflow/cost';
import type { Progress } from '../workflow/proof/run-checks';
import { hiddenFromLenses } from '../workflow/reviews/visibility';
import { takeSurvey } from '../workflow/step-guard/survey';
import { checkStep, settingsHold, TRESPASS } from '../workflow/step-guard/undo';
import { formatDuration } from '../workflow/time';
import { lookAtCode } from './code-watch';
import { Halt } from './halt';
import { answerFormat } from './prompt';
import { backOff, MOST_WAITS, waitWithClocksStopped } from './rate-limit';
import type { Session } from './session';

const DEFAULT_MINUTES = 30;

export interface Step<Answer> {
  name: string;
  prompt: string;
  answer: z.ZodMiniType<Answer>;
  /** What is wrong with an answer of the right shape. */
  faultsOf?: (answer: Answer) => string[];
  cwd: string;
  /** The commands that it may run. Without them, the step may change no file. */
  mayBuildWith?: string[];
  env?: NodeJS.ProcessEnv;
}

export interface Post {
  role: Role;
  agent: Agent;
  ticket?: string;
  maxCalls?: number;
  /** Tells apart several of one role that work at once. */
  seat?: number;
}

/** For shifts that run at once. If one fails, the others still get to clear up. */
export async function allSettled<T>(shifts: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(shifts);
  return Promise.all(shifts);
}

export class Shift {
  calls = 0;
  private readonly usages: Usage[] = [];
  private readonly activity: Activity;

  private constructor(
    readonly session: Session,
    readonly post: Post,
  ) {
    this.activity = {
      role: [post.role, post.seat].filter(Boolean).join('-'),
      ticket: post.ticket,
      step: 'starting',
      since: Date.now(),
      supervisor: identify(process.pid),
      project: session.ledger.project,
    };
  }

  /** Refuses if another process has this role on this ticket. */
  static async work<T>(session: Session, post: Post, use: (shift: Shift) => Promise<T>): Promise<T> {
    const shift = new Shift(session, post);
    await session.clearUp();
    await withLedgerLock(session.ledger, () => shift.claim());
    try {
      return await use(shift);
    } finally {
      removeFile(session.ledger, activityPath(shift.activity));
      if (!session.progress.signal?.aborted) await session.catchUp();
    }
  }

  private claim(): void {
    const { ledger } = this.session;
    const live = listActivities(ledger).filter(isLive);
    const rival = live.find((each) => activityPath(each) === activityPath(this.activity));
    if (rival)
      throw new Refusal(
        'busy',
        `${rival.role} is at work on ${rival.ticket ?? 'a plan'} already, as process ${rival.supervisor.pid}. "ct2 stop" ends it.`,
      );
    if (listActivities(ledger).length === 0) removeFile(ledger, paths.witness);
    replaceFile(ledger, paths.activeRole, `${this.post.role}\n`);
    this.show({});
  }

  private show(change: Partial<Activity>): void {
    replaceFile(this.session.ledger, activityPath(this.activity), formatJson(Object.assign(this.activity, change)));
  }

  /** For its checks, so that one which outlives a kill can be ended. */
  get progress(): Progress {
    return { ...this.session.progress, onProcess: (pid) => this.show({ command: identify(pid) }) };
  }

  /** Tells the card and the terminal. */
  doing(step: string): void {
    this.session.say(`${[this.post.ticket, this.post.role].filter(Boolean).join(' ')}: ${step}`);
    this.show({ step });
  }

  get hasCallsLeft(): boolean {
    return this.calls < (this.post.maxCalls ?? Infinity);
  }

  /** Returns a valid answer, after asking once more at most, or halts. */
  async ask<Answer>(step: Step<Answer>): Promise<Answer> {
    let prompt = `${step.prompt}\n\n${answerFormat(answerSchema(step.answer))}`;
    for (let isLast = false; ; isLast = true) {
      const judged = judgeAnswer((await this.callUntilAnswered(step, prompt)).answer, step.answer, step.faultsOf);
      if ('answer' in judged) return judged.answer;
      if ('blocked' in judged) throw new Halt('user_input_pending', judged.blocked, { tell: judged.blocked });
      if (isLast || !this.hasCallsLeft)
        throw this.halt('blocked_by_policy', `gave no valid answer to the ${step.name} step. ${judged.fault}`);
      prompt += `\n\nYour last answer could not be used. ${judged.fault} Any edits that you made are still there. Answer again.`;
    }
  }

  private halt(state: Halt['state'], what: string, isGeneral = false): Halt {
    const { role, agent } = this.post;
    return new Halt(
      state,
      `The agent of ${role} (${agent.name}) ${what} Its transcript is ${this.activity.transcript}`,
      { isGeneral },
    );
  }

  private async callUntilAnswered<Answer>(step: Step<Answer>, prompt: string): Promise<Called> {
    const { session, post } = this;
    for (let waits = 0; ; waits++) {
      session.assertMayGoOn();
      if (this.usdLeft <= 0)
        throw new Halt('budget_limited', `${post.role} has spent its max_usd of $${post.agent.settings.max_usd}.`);
      this.doing(step.name);
      const called = await this.guardedCall(step, prompt);
      const { stopped, trouble } = called;
      if (stopped) session.assertWithinCaps();
      if (stopped === 'timed-out')
        throw this.halt(
          'budget_limited',
          `gave no answer in ${this.minutes} min, and was stopped. timeout_min sets that limit.`,
        );
      if (stopped) throw this.halt('blocked_by_policy', 'flooded its output, and was stopped.');
      if (!trouble) return called;
      const signIn = post.agent.vendor ? `Run "${VENDOR_ADVICE[post.agent.vendor].signIn}".` : 'Sign it in.';
      if (trouble.kind === 'signed-out')
        throw this.halt('blocked_by_policy', `is signed out. ${signIn} ${trouble.detail}`, true);
      if (trouble.kind !== 'rate-limited')
        throw this.halt(
          trouble.kind === 'failed' ? 'blocked_by_policy' : 'budget_limited',
          `failed. ${trouble.detail}`,
        );

      const pause = trouble.retryAfterMs ?? backOff(waits);
      if (!session.options.patient || waits >= MOST_WAITS || pause > session.millisecondsLeft)
        throw this.halt('budget_limited', `is rate-limited. Try again later. ${trouble.detail}`, true);
      this.calls--;
      this.doing(`rate-limited, waiting ${formatDuration(pause)}`);
      await waitWithClocksStopped(session.ledger, pause, session.progress.signal);
    }
  }

  private get minutes(): number {
    return this.post.agent.settings.timeout_min ?? DEFAULT_MINUTES;
  }

  private get usdLeft(): number {
    return Math.min(this.session.usdLeft, (this.post.agent.settings.max_usd ?? Infinity) - usdOf(this.usages));
  }

  /** However the call ends, what it changed is compared with what the role may write. */
  private async guardedCall<Answer>(step: Step<Answer>, prompt: string): Promise<Called> {
    const { ledger } = this.session;
    const { role } = this.post;
    const code = step.mayBuildWith ? undefined : await lookAtCode(ledger, step.cwd);
    const survey = await withLedgerLock(ledger, () => takeSurvey(ledger, this.activity));
    backUpNow(ledger).forEach((warning) => this.session.warn(warning));
    const [outcome] = await Promise.allSettled([this.call(step, prompt)]);
    if (isRestorable(ledger, paths.protocolVersion)) {
      restoreLedger(ledger, { from: ownBackup(ledger)?.id });
      this.session.warn(
        `${LEDGER}/ was deleted during the ${step.name} step of ${role}, and has been restored from its backup.`,
      );
    }

    const trespass = await withLedgerLock(ledger, () => checkStep(ledger, this.activity, survey), {
      anyProtocol: true,
    });
    if (trespass) throw new Halt('blocked_by_policy', trespass, { isGeneral: settingsHold(ledger) !== undefined });
    if (outcome.status === 'rejected') throw outcome.reason;
    const { changed = [] } = code ? await lookAtCode(ledger, step.cwd, code.fingerprint) : {};
    if (changed.length === 0) return outcome.value;
    const evidence = `The ${step.name} step of ${role} failed: it may only read, and ${listSome(changed)} changed.`;
    throw new Halt('blocked_by_policy', `${evidence} Its transcript is ${this.activity.transcript}`, {
      tell: `${role} ${TRESPASS}`,
    });
  }

  private async call<Answer>({ name, cwd, mayBuildWith, answer, env }: Step<Answer>, prompt: string): Promise<Called> {
    const { session, usdLeft } = this;
    const { ledger } = session;
    const { role, ticket, agent } = this.post;
    const transcript = new Transcript(ledger, [ticket, this.activity.role, name].filter(Boolean).join('-'));
    const started = Date.now();
    let called: Called | undefined;
    this.calls++;
    session.progress.onWait?.(`${role}: ${name}`);
    try {
      return (called = await callAgent(agent, {
        prompt,
        cwd,
        transcript,
        schema: answerSchema(answer),
        writes: mayBuildWith !== undefined,
        commands: mayBuildWith ?? [],
        hidden: role.startsWith('lens-') ? hiddenFromLenses(ledger) : undefined,
        maxUsd: Number.isFinite(usdLeft) ? usdLeft : undefined,
        timeoutMs: Math.min(this.minutes * 60_000, session.millisecondsLeft + 1),
        signal: session.progress.signal,
        env: { CT2_ROLE: role, CT2_STEP: name, CT2_TICKET: ticket ?? '', CT2_PROJECT: ledger.project, ...env },
        onStart: (pid) => this.show({ agent: identify(pid), transcript: transcript.path }),
      }));
    } finally {
      transcript.close();
      const { usage = {}, exitCode = 130 } = called ?? {};
      for (const usages of [this.usages, session.usages]) usages.push(usage);
      const facts = {
        role: `ct2-${role}`,
        ticket,
        goal: session.options.goal,
        step: name,
        command: path.basename(agent.argv[0]),
      };
      recordCost(ledger, { ...usage, ...facts, exit_code: exitCode, duration_ms: Date.now() - started }, started);
      this.show({ agent: undefined, cost: describeUsage(this.usages) });
      if (called && usage.usd === undefined && Number.isFinite(usdLeft))
        session.warn(`${agent.name} reports no cost, so a cap in dollars cannot hold it. Cap its time or tokens.`);
    }
  }
}
