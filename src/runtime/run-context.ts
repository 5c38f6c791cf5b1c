import type { StepReport } from '../core/git/files/step-report';
import type { CheckProgress } from '../core/verify/run-checks';
import { syncAndBackup } from '../features/github/sync-and-backup';
import { tokensOf, usdOf } from '../features/insights/cost';
import type { WritableLedger } from '../ledger/reader/ledger';
import type { Usage } from '../ledger/records/telemetry';
import { cleanUpAfterKills } from './guard/stop-agents';
import { settingsHold } from './guard/undo';
import { Halt } from './halt';

export interface Caps {
  minutes?: number;
  tokens?: number;
  usd?: number;
}

export interface RunContextOptions {
  progress?: CheckProgress;
  caps?: Caps;
  goal?: string;
  /** Wait out a rate limit, rather than stop at it. */
  patient?: boolean;
}

/** What the roles of one command share: where to report, and what is left to spend. */
export class RunContext {
  readonly progress: CheckProgress;
  readonly usages: Usage[] = [];
  private deadline: number;
  private readonly warned = new Set<string>();

  constructor(
    readonly ledger: WritableLedger,
    readonly options: RunContextOptions = {},
  ) {
    this.progress = options.progress ?? {};
    this.deadline = Date.now() + (options.caps?.minutes ?? Infinity) * 60_000;
  }

  get millisecondsLeft(): number {
    return this.deadline - Date.now();
  }

  /** For a run whose timebox has parts. */
  endAt(time: number): void {
    this.deadline = time;
  }

  get usdLeft(): number {
    return (this.options.caps?.usd ?? Infinity) - usdOf(this.usages);
  }

  say(text: string): void {
    this.progress.onNote?.(text);
  }

  /** A loop meets the same trouble many times, and says so once. */
  warn(text: string): void {
    if (!this.warned.has(text)) this.progress.onWarning?.(text);
    this.warned.add(text);
  }

  relay({ notes, warnings }: StepReport): void {
    notes.forEach((note) => this.say(note));
    warnings.forEach((warning) => this.warn(warning));
  }

  /** Tokens and cost are known only after a call, so the call that crosses a cap is the last. */
  assertWithinCaps(): void {
    this.progress.signal?.throwIfAborted();
    const { minutes, tokens = Infinity, usd } = this.options.caps ?? {};
    const reached =
      (this.millisecondsLeft <= 0 && (minutes ? `${minutes} min` : 'time')) ||
      (tokensOf(this.usages) >= tokens && `${tokens} tokens`) ||
      (this.usdLeft <= 0 && `$${usd}`);
    if (reached) throw new Halt('budget_limited', `The run has reached its cap of ${reached}.`, { isGeneral: true });
  }

  /** Asked before a role takes a ticket, and before each call. */
  assertMayGoOn(): void {
    this.assertWithinCaps();
    const hold = settingsHold(this.ledger);
    if (hold) throw new Halt('user_input_pending', hold.trim(), { isGeneral: true });
  }

  async cleanUp(): Promise<void> {
    for (const finding of await cleanUpAfterKills(this.ledger)) this.warn(finding);
  }

  /** A run can last for hours, so it does not leave this until its end. */
  async syncAndBackup(): Promise<void> {
    this.relay(await syncAndBackup(this.ledger));
  }
}
