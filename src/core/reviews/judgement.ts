import { baseName } from '../../ledger/model/paths';
import { errorsIn, Refusal } from '../../ledger/model/problem';
import type { Verdict } from '../../ledger/model/vocabulary';
import type { WritableLedger } from '../../ledger/reader/ledger';
import type { Finding, Sidecar } from '../../ledger/records/sidecar';
import { createFile, removeFile, stagingPath } from '../../ledger/store/disk';
import type { Ticket } from '../../ledger/tickets/ticket';
import { doubtsOf } from './doubts';
import { withFinding, withGrade, withRulings, withVerdict } from './draft';
import { publicationProblems, publishReview } from './publish';

/** A review as an agent gives it. */
export interface Judgement {
  verdict: Verdict;
  summary: string;
  grades: { ac: number; pass: boolean }[];
  findings?: Finding[];
  doubts?: { code: string; accept: boolean; why: string }[];
}

/** Fills in a blank review and publishes it. Returns its path. A refusal leaves nothing behind. */
export async function publishJudgement(
  ledger: WritableLedger,
  ticket: Ticket,
  blank: Sidecar,
  judgement: Judgement,
): Promise<string> {
  const { verdict, summary, grades, findings = [] } = judgement;
  const graded = grades.reduce((draft, { ac, pass }) => withGrade(draft, ac, pass), blank);
  const rulings = (judgement.doubts ?? []).filter(({ code }) =>
    doubtsOf(ledger, ticket).some((doubt) => doubt.code === code),
  );
  const review = withVerdict(withRulings(findings.reduce(withFinding, graded), rulings), ticket, verdict, summary);
  const faults = errorsIn(publicationProblems(ledger, ticket, review)).map(({ message }) => message);
  if (faults.length > 0) throw new Refusal('gate', `Nothing was published. ${faults.join(' ')}`);

  const source = stagingPath();
  createFile(ledger, source, review.text);
  try {
    return (await publishReview(ledger, source, baseName(blank.path))).path;
  } finally {
    removeFile(ledger, source);
  }
}
