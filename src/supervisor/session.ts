import type { Ledger } from '../ledger/ledger';
import type { Usage } from '../ledger/records/telemetry';
import { catchUp } from '../workflow/catch-up';
import { tokensOf, usdOf } from '../workflow/cost';
import type { Delivery } from '../workflow/delivery/branches';
import type { Progress } from '../workflow/proof/run-checks';
import { clearUpAfterKills } from '../workflow/step-guard/stop-agents';
import { settingsHold } from '../workflow/step-guard/undo';
import { Halt } from './halt';

export interface Caps {
  minutes?: number;
  tokens?: number;
  usd?: number;
}

export interface SessionOptions {
  progress?: Progress;
  caps?: Caps;
  goal?: string;
  /** Wait out a rate limit, rather than stop at it. */
  patient?: boolean;
}

/** What the roles of one command share: where to report, and what is left to spend. */
export class Session {
  readonly progress: Progress;
  readonly usages: Usage[] = [];
  private deadline: number;
  private readonly warned = new Set<string>();

  constructor(
    readonly ledger: Ledger,
    readonly options: SessionOptions = {},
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

  relay({ notes, warnings }: Delivery): void {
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

  async clearUp(): Promise<void> {
    for (const finding of await clearUpAfterKills(this.ledger)) this.warn(finding);
  }

  /** A run can last for hours, so it does not leave this until its end. */
  async catchUp(): Promise<void> {
    this.relay(await catchUp(this.ledger));
  }
}
