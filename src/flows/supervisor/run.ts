import { agentFor } from '../../agents/choose';
import { withCleanCheckout } from '../../core/git/checkouts/clean-checkout';
import { configBlock } from '../../core/verify/repository-gates';
import type { Blocks } from '../../ledger/config/auto-settings';
import type { Role } from '../../ledger/model/vocabulary';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { recordEvidence } from '../../ledger/records/evidence';
import { replaceFile } from '../../ledger/store/disk';
import { AgentJob, type Step } from '../../runtime/agent-job';
import type { Person } from '../../runtime/ask-person';
import { type ReadOnlyCopy, withReadOnlyCopy } from '../../runtime/read-only-copy';
import type { RunContext } from '../../runtime/run-context';
import type { RunLog } from './log';
import { renderPlan } from './plan';
import { type Profile, reserveOf } from './profile';
import type { StopRule, Tables } from './tables';

/** Ends a run by one of its stop rules. */
export class Stop extends Error {
  constructor(
    readonly rule: StopRule,
    message: string,
  ) {
    super(message);
  }
}

/** A person has asked for it, by an event in the log. */
export class Paused extends Error {}

type Question<Answer> = Omit<Step<Answer>, 'cwd' | 'env' | 'faultsOf'> & {
  faultsOf?: (answer: Answer, cwd: string) => string[];
};

/** A run in the hands of this process. */
export class SupervisedRun {
  readonly ledger: WritableLedger;
  readonly profile: Profile;
  readonly settings: Blocks['auto'];
  /** Time counts only while a run is running. */
  private readonly origin: number;

  constructor(
    readonly context: RunContext,
    readonly log: RunLog,
    readonly person: Person,
  ) {
    this.ledger = context.ledger;
    this.profile = log.run.profile;
    this.settings = configBlock(this.ledger, 'auto');
    this.origin = Date.now() - log.run.spentMs;
  }

  /** When new scope ends, and when all does. */
  get deadlines(): { reserve: number; end: number } {
    const { timeboxMs = Infinity } = this.profile;
    return { reserve: this.origin + timeboxMs - reserveOf(this.profile), end: this.origin + timeboxMs };
  }

  /** Updates the capsule, and the plan with it. */
  note(change: Partial<Tables['run']>): void {
    this.log.set('run', '', { ...change, spentMs: Date.now() - this.origin });
    replaceFile(this.ledger, `${this.log.folder}/plan.md`, renderPlan(this.log));
  }

  /** Records a choice of way, and says it the first time. */
  route(key: string, chosen: string, reason: string): void {
    if (this.log.get('selection', key)?.chosen === chosen) return;
    this.log.set('selection', key, { chosen, reason });
    this.context.say(`${chosen}: ${reason}`);
  }

  get isPausing(): boolean {
    this.log.readNewEvents();
    return this.log.run.status === 'pausing';
  }

  /** A safe place to pause. */
  checkpoint(owner: string, nextProof: string): void {
    this.context.progress.signal?.throwIfAborted();
    if (this.isPausing) throw new Paused();
    this.note({ owner, nextProof });
  }

  /** Asks a read-only agent, once, about a commit or else about the working files. */
  ask<Answer>(
    key: string,
    question: Question<Answer>,
    { role = 'helm', commit }: { role?: Role; commit?: string } = {},
  ): Promise<Answer> {
    const { context, ledger } = this;
    return this.log.once(key, () => {
      this.checkpoint(role, `the ${question.name} step`);
      return AgentJob.work(context, { role, agent: agentFor(ledger, role) }, (job) => {
        const askIn = (copy: ReadOnlyCopy) =>
          job.ask({ ...question, ...copy, faultsOf: (answer) => question.faultsOf?.(answer, copy.cwd) ?? [] });
        return commit
          ? withCleanCheckout(ledger, commit, { ...context.progress, purpose: 'read' }, (cwd) =>
              askIn({ cwd, env: {} }),
            )
          : withReadOnlyCopy(context, askIn);
      });
    });
  }

  /** A claim about the code as it is now. Without `evidence`, what is known of it is recorded as that. */
  receipt(key: string, receipt: Omit<Tables['receipt'], 'evidence' | 'commit'> & { evidence?: string }): void {
    const { claim, ok, detail } = receipt;
    const [commit, known] = [this.log.tip, this.log.get('receipt', key)];
    if (!receipt.evidence && known && known.commit === commit && known.ok === ok && this.ledger.exists(known.evidence))
      return;
    const evidence =
      receipt.evidence ??
      recordEvidence(this.ledger, {
        kind: 'verifier',
        ticket: this.log.subject,
        ok,
        summary: claim,
        record: { name: key, commit, output: detail },
        claim: { verifier: key },
      }).path;
    this.log.set('receipt', key, { detail: undefined, ...receipt, evidence, commit });
  }
}
