/** Which stretches of a long `claims.jsonl` speak of which ticket, so that a gate reads only those. */
import { parseObject } from '../text/json';
import { readCache, writeCache } from './cache';
import { scanClaims } from './claims';
import { type LogMark, markLog } from './log-mark';

const NAME = 'claims.index';
const STRETCH_BYTES = 128 * 1024;
/** The end of the log that is read whole, before it is worth indexing. */
const MOST_UNINDEXED_BYTES = 512 * 1024;

const wordOf = (id: string): string => id.replace(/\W/g, '_');

export interface Stretch {
  from: number;
  to: number;
}

/** Each line of it is `FROM-TO`, and then the ids between spaces. */
export class ClaimIndex {
  private lines = '';
  /** Where the last stretch ends. */
  end = 0;

  constructor(
    project: string,
    private readonly file: string,
    now: LogMark,
  ) {
    const { size } = now;
    if (size <= MOST_UNINDEXED_BYTES) return;
    const saved = readCache(project, NAME) ?? '';
    const head = saved.slice(0, saved.indexOf('\n'));
    const { end, mark } = (parseObject(head) ?? {}) as { end?: number; mark?: LogMark };
    if (end && mark && markLog(file, mark).onlyGrew) [this.lines, this.end] = [saved.slice(head.length), end];
    if (size - this.end <= MOST_UNINDEXED_BYTES) return;
    this.extend(size);
    writeCache(project, NAME, JSON.stringify({ end: this.end, mark: now }) + this.lines);
  }

  stretchesOf(id: string): Stretch[] {
    const needle = ` ${wordOf(id)} `;
    const stretches: Stretch[] = [];
    for (let at = this.lines.indexOf(needle); at !== -1; at = this.lines.indexOf(needle, at + 1)) {
      const start = this.lines.lastIndexOf('\n', at) + 1;
      const [from, to] = this.lines.slice(start, this.lines.indexOf(' ', start)).split('-').map(Number) as [
        number,
        number,
      ];
      if (stretches.at(-1)?.from !== from) stretches.push({ from, to });
    }
    return stretches;
  }

  private extend(size: number): void {
    for (let length = STRETCH_BYTES; this.end + length <= size;) {
      const { claims, end } = scanClaims(this.file, { from: this.end, to: this.end + length });
      // A line may be longer than a stretch.
      length = end > this.end ? STRETCH_BYTES : length * 2;
      const ids = new Set(claims.map(({ ticketId }) => wordOf(ticketId)));
      if (end > this.end) this.lines += `\n${this.end}-${end} ${[...ids].join(' ')} `;
      this.end = end;
    }
  }
}
