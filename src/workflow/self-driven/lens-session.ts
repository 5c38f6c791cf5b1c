import type { Ledger } from '../../ledger/ledger';
import { baseName, paths } from '../../ledger/paths';
import { errorsIn, Refusal } from '../../ledger/problem';
import type { Finding, Sidecar } from '../../ledger/records/sidecar';
import { readSubmission } from '../../ledger/records/submission';
import { createFile, removeFile, stagingPath } from '../../ledger/store/disk';
import { setFields } from '../../ledger/text/frontmatter-edit';
import { writeScalar } from '../../ledger/text/scalar';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Side, Verdict } from '../../ledger/vocabulary';
import { oneLine } from '../../system/terminal-text';
import { withScratchCheckout } from '../checkout/scratch';
import { type CheckResult, type Progress, runChecks, sealedBindings } from '../proof/run-checks';
import { criteriaNumbered } from '../proof/tick';
import { readDraft, startDraft, withFinding, withGrade, withVerdict } from '../reviews/draft';
import { publicationProblems, publishReview } from '../reviews/publish';
import { VENDORS } from './vendors';

export interface Judgement {
  /** The round that was read. The ticket may have come round again since. */
  round: number;
  verdict: Verdict;
  summary: string;
  grades: { ac: number; pass: boolean }[];
  findings?: Finding[];
}

const codeOf = (ledger: Ledger, { id, round, sealed }: Ticket): string =>
  [ledger.project, id, sealed, round, readSubmission(ledger, id, round)?.fingerprint].join(' ');

const named = (numbers: number[]): string => numbers.map((number) => `AC${number}`).join(', ');

/** One agent's sitting as a lens. It remembers what it has run, since an approval must rest on its own run. */
export class LensSession {
  private readonly failedOn = new Map<string, number[]>();

  constructor(readonly side: Side) {}

  /** Runs every check on the submitted snapshot, wherever forge has got to since, and records nothing. */
  async check(ledger: Ledger, ticket: Ticket, progress: Progress): Promise<CheckResult[]> {
    if (sealedBindings(ledger, ticket).length === 0) return [];
    const code = codeOf(ledger, ticket);
    const commit = readSubmission(ledger, ticket.id, ticket.round)?.commit;
    const run = (workdir?: string) => runChecks(ledger, ticket, { ...progress, record: false, workdir });
    const results = await (commit ? withScratchCheckout(ledger, commit, progress, run) : run());
    this.failedOn.set(code, [...new Set(results.filter(({ ok }) => !ok).map(({ ac }) => ac))]);
    return results;
  }

  /** Returns the path of the published review. A refusal leaves nothing behind. */
  async publish(ledger: Ledger, ticket: Ticket, judgement: Judgement, author: string): Promise<string> {
    this.assertFounded(ledger, ticket, judgement);
    const review = await this.compose(ledger, ticket, judgement);
    const faults = errorsIn(publicationProblems(ledger, ticket, review)).map(({ message }) => message);
    if (faults.length > 0) throw new Refusal('gate', `Nothing was published. ${faults.join(' ')}`);

    const vendor = VENDORS.find((name) => author.toLowerCase().includes(name));
    const source = stagingPath();
    createFile(
      ledger,
      source,
      setFields(review.text, { author: writeScalar(oneLine(author)), ...(vendor && { vendor }) }),
    );
    try {
      return (await publishReview(ledger, source, baseName(paths.sidecar(ticket.id, this.side, ticket.round)))).path;
    } finally {
      removeFile(ledger, source);
    }
  }

  private assertFounded(ledger: Ledger, ticket: Ticket, { round, verdict, summary, grades }: Judgement): void {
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

  private async compose(ledger: Ledger, ticket: Ticket, judgement: Judgement): Promise<Sidecar> {
    const { verdict, summary, grades, findings = [] } = judgement;
    const begun = readDraft(ledger, ticket, this.side);
    if (begun)
      throw new Refusal(
        'conflict',
        `Someone has begun this review in ${begun.path}. Ask the user to finish or discard it.`,
      );
    const blank = await startDraft(ledger, ticket, this.side);
    removeFile(ledger, blank.path);
    const graded = grades.reduce((draft, { ac, pass }) => withGrade(draft, ac, pass), blank);
    return withVerdict(findings.reduce(withFinding, graded), ticket, verdict, summary);
  }
}
