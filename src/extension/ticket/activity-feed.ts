import * as vscode from 'vscode';
import { describeEvent } from '../../features/activity/wording';
import { inPlainWords } from '../../ledger/model/plain-words';
import { capitalize, SIDE_NAMES, SIDES } from '../../ledger/model/vocabulary';
import { EventFollower, type LoggedEvent } from '../../ledger/records/agent-events';
import type { ActivityRow } from './protocol';

const POLL_MS = 150;
const MOST_ROWS = 20_000;

/** A custom command prints its answer as JSON, and the next event says it in words. */
const isAnswerLine = (event: LoggedEvent): boolean => event.type === 'output' && /^\{".*\}$/.test(event.text);

/** Follows a ticket's event log for one panel. It holds a timer only while an agent is at work. */
export class ActivityFeed implements vscode.Disposable {
  private follower: EventFollower | undefined;
  private timer: NodeJS.Timeout | undefined;
  private lastStep = '';

  constructor(
    private readonly open: () => EventFollower,
    private readonly show: (rows: ActivityRow[], isWhole: boolean) => void,
  ) {}

  /** For a page that has lost what it was sent. */
  restart(): void {
    this.follower = undefined;
  }

  update(isLive: boolean): void {
    clearTimeout(this.timer);
    const isWhole = !this.follower;
    const rows = (this.follower ??= this.open())
      .read()
      .filter((event) => !isAnswerLine(event))
      .slice(-MOST_ROWS)
      .map(this.rowOf);
    if (isWhole || rows.length > 0) this.show(rows, isWhole);
    if (isLive) this.timer = setTimeout(() => this.update(true), POLL_MS);
  }

  private readonly rowOf = (event: LoggedEvent & { file: string }): ActivityRow => {
    const side =
      event.file !== this.lastStep &&
      event.type !== 'step' &&
      SIDES.find((each) => event.file.includes(`-lens-${each}-`));
    this.lastStep = event.file;
    return {
      kind: event.type,
      text: event.type === 'feedback' ? inPlainWords(describeEvent(event)) : describeEvent(event),
      by: side ? `${capitalize(SIDE_NAMES[side])} review` : undefined,
    };
  };

  dispose(): void {
    clearTimeout(this.timer);
  }
}
