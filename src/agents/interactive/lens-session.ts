import { blankReview, readDraft } from '../../core/reviews/draft';
import { type Judgement, publishJudgement } from '../../core/reviews/judgement';
import {
  announced,
  type CheckProgress,
  type CheckResult,
  checksOf,
  sealedBindings,
} from '../../core/verify/run-checks';
import { runJobs } from '../../core/verify/runner';
import { criteriaNumbered } from '../../core/verify/tick';
import { checksForReview } from '../../core/verify/trials/submitted';
import { VENDORS } from '../../ledger/config/agent-settings';
import { Refusal } from '../../ledger/model/problem';
import type { Side } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { readSubmission } from '../../ledger/records/submission';
import { openForWriting } from '../../ledger/store/lock';
import type { Ticket } from '../../ledger/tickets/ticket';

/** `round` is the one that was read. The ticket may have come round again since. */
type RoundJudgement = Judgement & { round: number };

const codeOf = (ledger: Ledger, { id, round, sealed }: Ticket): string =>
  [ledger.project, id, sealed, round, readSubmission(ledger, id, round)?.fingerprint].join(' ');

const named = (numbers: number[]): string => numbers.map((number) => `AC${number}`).join(', ');

/** One agent's sitting as a lens. It remembers what it has run, since an approval must rest on its own run. */
export class LensSession {
  private readonly failedOn = new Map<string, number[]>();

  constructor(readonly side: Side) {}

  /** How every check did on the submitted snapshot, wherever forge has got to since. It makes no claim. */
  async check(ledger: Ledger, ticket: Ticket, progress: CheckProgress): Promise<CheckResult[]> {
    if (sealedBindings(ledger, ticket).length === 0) return [];
    const code = codeOf(ledger, ticket);
    const results =
      (await checksForReview(openForWriting(ledger), ticket, progress)) ??
      (await runJobs(ledger, checksOf(ledger, ticket), { ...announced(progress), purpose: 'review', ticket }));
    this.failedOn.set(code, [...new Set(results.filter(({ ok }) => !ok).map(({ ac }) => ac))]);
    return results;
  }

  /** Returns the path of the published review. A refusal leaves nothing behind. */
  publish(ledger: WritableLedger, ticket: Ticket, judgement: RoundJudgement, author: string): Promise<string> {
    this.assertFounded(ledger, ticket, judgement);
    const begun = readDraft(ledger, ticket, this.side);
    if (begun)
      throw new Refusal(
        'conflict',
        `Someone has begun this review in ${begun.path}. Ask the user to finish or discard it.`,
      );
    const vendor = VENDORS.find((name) => author.toLowerCase().includes(name));
    return publishJudgement(ledger, ticket, blankReview(ledger, ticket, this.side, { author, vendor }), judgement);
  }

  private assertFounded(ledger: Ledger, ticket: Ticket, { round, verdict, summary, grades }: RoundJudgement): void {
    if (round !== ticket.round)
      throw new Refusal('conflict', `${ticket.name} is in round ${ticket.round}, not ${round}. Read it again.`);
    if (summary.trim() === '') throw new Refusal('usage', 'The summary is empty. Say what you checked, and how.');
    const graded = grades.map(({ ac }) => ac);
    criteriaNumbered(ticket, graded);
    const astray = ticket.criteria
      .map(({ number }) => number)
      .filter((number) => graded.filter((ac) => ac === number).length !== 1);
    if (astray.length > 0) throw new Refusal('usage', `Give exactly one grade for ${named(astray)}.`);

    if (verdict !== 'approved' || sealedBindings(ledger, ticket).length === 0) return;
    const failed = this.failedOn.get(codeOf(ledger, ticket));
    if (!failed) throw new Refusal('unproven', 'An approval rests on your own run of the checks. Call "check" first.');
    if (failed.length > 0)
      throw new Refusal('unproven', `${named(failed)} failed in your own run, so you cannot approve. Reject it.`);
  }
}
