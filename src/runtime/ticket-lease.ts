import type { CheckProgress } from '../core/verify/run-checks';
import { Refusal } from '../ledger/model/problem';
import { activityPath, type AgentActivity, isLive, listActivities } from '../ledger/records/activity';
import { removeFile, replaceFile } from '../ledger/store/disk';
import { withLedgerLock } from '../ledger/store/lock';
import { formatJson } from '../ledger/text/json';
import { identify } from '../system/processes';
import type { RunContext } from './run-context';

const REDRAW_MS = 300;
const LATEST_CHARACTERS = 120;

/** One owner's hold on one ticket. Its file names the process, and tells the card what is being done. */
export class TicketLease {
  readonly activity: AgentActivity;
  private redraw: NodeJS.Timeout | undefined;

  private constructor(
    private readonly context: RunContext,
    holder: Pick<AgentActivity, 'role' | 'ticket'>,
  ) {
    const [supervisor, { project }] = [identify(process.pid), context.ledger];
    this.activity = { ...holder, step: 'starting', since: Date.now(), supervisor, project };
  }

  /** Refuses if another process has this role on this ticket. */
  static async hold<T>(
    context: RunContext,
    holder: Pick<AgentActivity, 'role' | 'ticket'>,
    use: (lease: TicketLease) => Promise<T>,
  ): Promise<T> {
    const lease = new TicketLease(context, holder);
    await context.cleanUp();
    await withLedgerLock(context.ledger, () => lease.take());
    try {
      return await use(lease);
    } finally {
      clearTimeout(lease.redraw);
      removeFile(context.ledger, activityPath(lease.activity));
      if (!context.progress.signal?.aborted) await context.syncAndBackup();
    }
  }

  private take(): void {
    const rival = listActivities(this.context.ledger, this.activity.ticket)
      .filter(isLive)
      .find((each) => activityPath(each) === activityPath(this.activity));
    if (rival)
      throw new Refusal(
        'busy',
        `${rival.role} is at work on ${rival.ticket ?? 'a plan'} already, as process ${rival.supervisor.pid}. "ct2 stop" ends it.`,
      );
    this.show({});
  }

  show(change: Partial<AgentActivity>): void {
    replaceFile(this.context.ledger, activityPath(this.activity), formatJson(Object.assign(this.activity, change)));
  }

  /** Tool calls come fast, and each write redraws the board. */
  showLatest(text: string): void {
    this.activity.latest = text.slice(0, LATEST_CHARACTERS);
    this.redraw ??= setTimeout(() => {
      this.redraw = undefined;
      // The agent may have deleted the folder, and that is dealt with when its step ends.
      if (this.context.ledger.exists(activityPath(this.activity))) this.show({});
    }, REDRAW_MS);
  }

  /** For its checks, so that one which outlives a kill can be ended. */
  get progress(): CheckProgress {
    return { ...this.context.progress, onProcess: (pid) => this.show({ command: identify(pid) }) };
  }
}
