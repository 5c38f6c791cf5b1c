/** The trials of a ticket that has been submitted. */
import { paths } from '../../../ledger/model/paths';
import { Ledger, type WritableLedger } from '../../../ledger/reader/ledger';
import { readRun } from '../../../ledger/records/run';
import { readSubmission, type Submission, type Trials } from '../../../ledger/records/submission';
import { replaceFile } from '../../../ledger/store/disk';
import { withLedgerLock } from '../../../ledger/store/lock';
import { formatJson } from '../../../ledger/text/json';
import { Ticket } from '../../../ledger/tickets/ticket';
import { Git } from '../../../system/git';
import type { Progress } from '../../../system/progress';
import type { CheckResult } from '../run-checks';
import { runFrom } from '../runner';
import { withLease } from '../turns';
import { runTrials, type TrialOptions } from './trials';

/** Changes the record of what was submitted, unless other code has been submitted since. */
export function amendSubmission(
  ledger: WritableLedger,
  { id, round }: Ticket,
  fingerprint: string,
  change: (old: Submission) => Partial<Submission>,
): Promise<void> {
  return withLedgerLock(ledger, () => {
    const old = readSubmission(ledger, id, round);
    if (old?.fingerprint === fingerprint)
      replaceFile(ledger, paths.submission(id, round), formatJson({ ...old, ...change(old) }));
  });
}

/** Runs them again, or for the first time, and keeps the result. Undefined if its snapshot is gone, or was never pinned. */
export async function retryTrials(
  ledger: WritableLedger,
  ticket: Ticket,
  options: TrialOptions,
): Promise<Trials | undefined> {
  const submission = readSubmission(ledger, ticket.id, ticket.round);
  if (!submission?.commit || !(await new Git(ledger.project).resolve(`${submission.commit}^{commit}`)))
    return undefined;
  const trials = await runTrials(ledger, ticket, submission, options);
  if (trials)
    await amendSubmission(ledger, ticket, submission.fingerprint, () => ({ trials: { ...trials, confirmed: true } }));
  return trials;
}

function runsOfFirstTrial(ledger: Ledger, { with_change: runs, fingerprint }: Trials): CheckResult[] | undefined {
  const results = runs.flatMap(({ ac, evidence }) => {
    const stored = evidence && readRun(ledger, evidence);
    return stored && ac ? { ...runFrom(stored, evidence, fingerprint), ac } : [];
  });
  return results.length > 0 && results.length === runs.length ? results : undefined;
}

/**
 * How the checks did on the submitted code in a clean checkout, for its reviewers. Both get the same runs. A failure is
 * tried once more first, since the checkout may have been fixed. Undefined where there is no snapshot.
 */
export function checksForReview(
  ledger: WritableLedger,
  ticket: Ticket,
  progress: Progress,
): Promise<CheckResult[] | undefined> {
  return withLease(ledger, `trials-${ticket.id}`, 1, progress, async () => {
    const { trials, fingerprint } = readSubmission(ledger, ticket.id, ticket.round) ?? {};
    const known = trials && trials.fingerprint === fingerprint ? runsOfFirstTrial(ledger, trials) : undefined;
    if (known && (trials?.confirmed || known.every(({ ok }) => ok))) return known;
    const again = await retryTrials(ledger, ticket, { ...progress, mustStart: true });
    return again && runsOfFirstTrial(ledger, again);
  });
}
