import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { StepLog } from '../../runtime/step-log';
import { isSameProcess } from '../../system/processes';
import type { LogRow, Tables } from './tables';

/** Newest first, since an id starts with its time. */
export const listRuns = (ledger: Ledger): string[] =>
  ledger
    .list(paths.runs)
    .filter((id) => ledger.exists(`${paths.runs}/${id}/events.jsonl`))
    .sort()
    .reverse();

/** The log of a run of Auto or autoplan. */
export class RunLog extends StepLog<Tables> {
  constructor(
    ledger: Ledger,
    readonly id: string,
  ) {
    super(ledger, `${paths.runs}/${id}`, { packet: 'proposal', decision: 'question', assumption: 'check' });
  }

  /** The run named, or the newest. */
  static open(ledger: Ledger, id: string | undefined): RunLog {
    const runs = listRuns(ledger);
    const found = id === undefined ? runs[0] : runs.find((each) => each === id);
    if (!found)
      throw new Refusal(
        'not-found',
        id
          ? `There is no run "${id}". These are: ${runs.slice(0, 5).join(', ') || 'none'}.`
          : 'There is no run. "ct2 auto full REQUEST" starts one.',
      );
    const log = new RunLog(ledger, found);
    if (!log.get('run', '')?.profile)
      throw new Refusal(
        'unreadable',
        `${log.path} has lost its first event, which held its profile. Start a new run; its tickets are kept.`,
      );
    return log;
  }

  get run(): Tables['run'] {
    return this.get('run', '')!;
  }

  /** What its evidence is recorded under. A ticket's id starts with a digit, so this must not. */
  get subject(): string {
    return `run-${this.id}`;
  }

  /** A live process is running it. */
  get isHeld(): boolean {
    const { status = '', runner } = this.get('run', '') ?? {};
    return ['running', 'pausing'].includes(status) && runner !== undefined && isSameProcess(runner);
  }

  /** In the order in which they were built. Each stands on the one before, so the last holds them all. */
  get donePackets(): LogRow<'packet'>[] {
    return this.all('packet')
      .filter(({ state }) => state === 'done')
      .sort((a, b) => a.order! - b.order!);
  }

  get tip(): string | undefined {
    return this.run.tip ?? this.donePackets.at(-1)?.commit;
  }

  /** What the work is a change to. */
  get base(): string | undefined {
    return this.run.base ?? this.donePackets[0]?.base;
  }
}
