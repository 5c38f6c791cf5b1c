import type { StepReport } from '../core/git/files/step-report';
import type { CheckProgress } from '../core/verify/run-checks';
import { syncAndBackup } from '../features/github/sync-and-backup';
import { tokensOf, usdOf } from '../features/insights/cost';
import { paths } from '../ledger/model/paths';
import { errorsIn } from '../ledger/model/problem';
import type { WritableLedger } from '../ledger/reader/ledger';
import { suspectFiles } from '../ledger/records/step-snapshot';
import type { Usage } from '../ledger/records/telemetry';
import { openForWriting } from '../ledger/store/lock';
import type { Person } from './ask-person';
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
  /** Who answers an agent's requests for permission. */
  person?: Person;
  /** Wait out a rate limit or an outage, rather than stop at it. */
  patient?: boolean;
  /** How one action on a ticket reports, where tickets are shown apart. `end` is called when it is over. */
  follow?: (ticket: string, width: number) => CheckProgress & { end?: () => void };
  /** How many tickets may be built at once, and so share what is left to spend. */
  width?: number;
}

/** What the roles of one command share: where to report, and what is left to spend. */
export class RunContext {
  readonly progress: CheckProgress;

  constructor(
    readonly ledger: WritableLedger,
    readonly options: RunContextOptions = {},
    private readonly shared = {
      usages: [] as Usage[],
      deadline: Date.now() + (options.caps?.minutes ?? Infinity) * 60_000,
      warned: new Set<string>(),
      denials: new Set<string>(),
    },
  ) {
    this.progress = options.progress ?? {};
  }

  /** The same run, with the settings as they are now. An edit that may be an agent's is not read until its step is checked. */
  refreshed(): RunContext {
    const { ledger } = this;
    const fresh = ledger.as(ledger.actor);
    const isSound = errorsIn(fresh.config.problems).length === 0 && suspectFiles(ledger, [paths.config]).length === 0;
    return isSound ? new RunContext(openForWriting(fresh), this.options, this.shared) : this;
  }

  /** The same run, for one role or one action. */
  with({ actor = this.ledger.actor, ...options }: RunContextOptions & { actor?: string }): RunContext {
    const ledger = openForWriting(this.ledger.as(actor, { keepsSettings: true }));
    return new RunContext(ledger, { ...this.options, ...options }, this.shared);
  }

  get usages(): Usage[] {
    return this.shared.usages;
  }

  /** What agents were not allowed to do, because nobody was there to ask. */
  get denials(): Set<string> {
    return this.shared.denials;
  }

  get millisecondsLeft(): number {
    return this.shared.deadline - Date.now();
  }

  /** For a run whose timebox has parts. */
  endAt(time: number): void {
    this.shared.deadline = time;
  }

  get usdLeft(): number {
    return (this.options.caps?.usd ?? Infinity) - usdOf(this.usages);
  }

  say(text: string): void {
    this.progress.onNote?.(text);
  }

  /** A loop meets the same trouble many times, and says so once. */
  warn(text: string): void {
    if (!this.shared.warned.has(text)) this.progress.onWarning?.(text);
    this.shared.warned.add(text);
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

export const describeDenials = ({ denials }: RunContext): string[] =>
  denials.size > 0
    ? ['Denied, since nobody was there to allow it:', ...[...denials].map((denial) => `  ${denial}`)]
    : [];
