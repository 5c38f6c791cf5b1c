import nodePath from 'node:path';
import { paths } from '../model/paths';
import { type Claim, scanClaims } from './claims';
import { type LogMark, markLog } from './log-mark';

/** `claims.jsonl`, remembered ticket by ticket. The file only grows, so a second look reads just what was added. */
export class ClaimLog {
  private readonly known = new Map<string, { claims: Claim[]; end: number }>();
  private seen: LogMark | undefined;
  /** After `readAll`, a ticket that is not known has no claim before this offset. */
  private allReadTo = 0;

  private readonly file: string;

  constructor(project: string) {
    this.file = nodePath.join(project, paths.claims);
  }

  of(id: string): Claim[] {
    const size = this.currentSize();
    const { claims, end } = this.known.get(id) ?? { claims: [], end: this.allReadTo };
    if (end >= size) return claims;
    const added = scanClaims(this.file, { id, from: end });
    const all = [...claims, ...added.claims];
    // A last line with no line break would be read twice.
    if (!added.torn) this.known.set(id, { claims: all, end: added.end });
    return all;
  }

  /** One pass for a caller that is about to ask about every ticket. */
  readAll(): void {
    this.currentSize();
    const { claims, end, torn } = scanClaims(this.file, {});
    if (torn) claims.pop();
    this.known.clear();
    this.allReadTo = end;
    for (const claim of claims) {
      const entry = this.known.get(claim.ticketId) ?? { claims: [], end };
      entry.claims.push(claim);
      this.known.set(claim.ticketId, entry);
    }
  }

  /** Forgets everything if the file was replaced or rewritten. */
  private currentSize(): number {
    const { mark, onlyGrew } = markLog(this.file, this.seen);
    if (!onlyGrew) {
      this.known.clear();
      this.allReadTo = 0;
    }
    this.seen = mark;
    return mark.size;
  }
}
