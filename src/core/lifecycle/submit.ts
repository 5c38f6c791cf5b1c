import { paths } from '../../ledger/model/paths';
import { inFile, type Problem, Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { removeStamps } from '../../ledger/records/checkout-records';
import { startClock, stopClock } from '../../ledger/records/clock';
import { withLedgerLock } from '../../ledger/store/lock';
import { moveTicket } from '../../ledger/store/move';
import { formatJson } from '../../ledger/text/json';
import { openTicket } from '../../ledger/tickets/catalog';
import { SECTIONS, type Ticket, type TicketFile } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { inspectMerge } from '../git/checkouts/merge';
import { withWorkingFiles } from '../git/files/fingerprint';
import { pin } from '../git/files/pins';
import { reconnectWorktree } from '../git/files/workdir';
import { problemsOf, refuseUnless } from '../tickets/gate-check';
import { DRIFT, missingBaseline } from '../tickets/sealing/drift';
import { isProofRequired, proofOf, unprovenCriteria } from '../verify/criteria-proof';
import { type CheckProgress, runChecks } from '../verify/run-checks';
import { emptyLinkProblems, snapshotOf } from '../verify/snapshot';
import { describeDoubt } from '../verify/trials/doubts';
import { runTrials } from '../verify/trials/trials';
import { checkoutProblems, describeWork, inspectWork, type Work } from '../verify/work';
import { submitChecks } from './submit-gate';

/** What running the checks cannot put right. */
export function submitPreconditions(ledger: Ledger, ticket: Ticket, work: Work | undefined): Problem[] {
  const baseline = ledger.exists(paths.baseline(ticket.id)) ? [] : [{ ...missingBaseline(ticket), code: DRIFT }];
  return [...baseline, ...(work ? checkoutProblems(ledger, ticket, work) : [])];
}

/** What would refuse a submit, with nothing run. Stale proof is not among it, since submitting runs the checks again. */
export function submitProblems(ledger: Ledger, ticket: Ticket, work: Work | undefined): Problem[] {
  const gate = problemsOf(submitChecks(ledger, ticket));
  if (!isProofRequired(ledger, ticket)) return gate;
  const failing = proofOf(ledger, ticket, work?.fingerprint).filter(({ state }) => state === 'failing');
  const openAndFailing = ({ code, line }: Problem) =>
    code !== DRIFT && failing.some((criterion) => criterion.line === line);
  return [
    ...unprovenCriteria(failing),
    ...gate.filter((problem) => !openAndFailing(problem)),
    ...submitPreconditions(ledger, ticket, work),
  ];
}

function openForSubmit(ledger: Ledger, query: string): Ticket {
  const ticket = openTicket(ledger, query, ['in-progress']);
  refuseUnless(ticket, 'submitted', problemsOf(submitChecks(ledger, ticket)));
  return ticket;
}

export interface SubmitOptions extends CheckProgress {
  /** The caller has just run the checks, so those that are proven on this very code need not run again. */
  trustProof?: boolean;
  /** For a step that cannot be taken back, such as a push. It runs once nothing is left to refuse the submit. */
  onProven?: () => Promise<void>;
  /** Runs under the lock, just before the move. It may refuse. */
  beforeMove?: () => void;
}

/** Runs the gate, the checks and the trials, pins the code that they ran on, and hands it to the reviewers. */
export async function submit(
  ledger: WritableLedger,
  query: string,
  progress: SubmitOptions = {},
): Promise<{ ticket: TicketFile; warnings: Problem[] }> {
  const checked = openForSubmit(ledger, query);
  reconnectWorktree(ledger, checked.id);
  const required = isProofRequired(ledger, checked);
  const before = required || progress.trustProof ? await inspectWork(ledger, checked) : undefined;
  if (required) refuseUnless(checked, 'submitted', submitPreconditions(ledger, checked, before), 'unproven');

  const isProven = progress.trustProof && unprovenCriteria(proofOf(ledger, checked, before?.fingerprint)).length === 0;
  if (!isProven && ledger.exists(paths.baseline(checked.id))) await runChecks(ledger, checked, progress);
  const work = await withWorkingFiles(ledger, checked, { keep: true }, (files) => describeWork(ledger, checked, files));
  const submission = await snapshotOf(ledger, checked, work);
  const merge = await inspectMerge(ledger, checked, submission.commit);
  refuseUnless(checked, 'submitted', merge.problems);
  submission.unresolved = merge.unresolved;
  const faults = [
    ...(await emptyLinkProblems(ledger, checked, submission)),
    ...unprovenCriteria(proofOf(ledger, checked, work.fingerprint)),
    ...submitPreconditions(ledger, checked, work),
  ];
  if (required) refuseUnless(checked, 'submitted', faults, 'unproven');
  if (submission.commit) await pin(new Git(ledger.workdir), checked.id, `r${checked.round}`, submission.commit);
  if (merge.unresolved) await pin(new Git(ledger.workdir), checked.id, 'unresolved', merge.unresolved);
  if (faults.every(({ code }) => code !== 'proof' && code !== DRIFT))
    submission.trials = await runTrials(ledger, checked, submission, progress);
  await progress.onProven?.();
  const line = checked.lineOfSection(SECTIONS.criteria);
  const doubts = (submission.trials?.doubts ?? []).map((doubt) => ({
    code: 'doubt',
    line,
    message: describeDoubt(doubt),
  }));

  return withLedgerLock(ledger, () => {
    progress.signal?.throwIfAborted();
    // The checks may have run for minutes.
    const current = openForSubmit(ledger, checked.name);
    const { id, round } = current;
    if (round !== checked.round || current.sealed !== checked.sealed) {
      throw new Refusal('conflict', `${current.name} was moved while its checks ran. Submit it again.`);
    }
    progress.beforeMove?.();
    const ticket = moveTicket(ledger, current, {
      to: 'in-review',
      effects: [
        { do: 'write', path: paths.submission(id, round), text: formatJson(submission) },
        startClock(id, 'in-review'),
        stopClock(id, 'started'),
        ...removeStamps(id, ['carried', 'tip', 'owner']),
      ],
      log: `submit ticket=${id} -> in-review`,
    });
    return {
      ticket,
      warnings: inFile(ticket.path, [...faults, ...doubts]).map((problem) => ({ ...problem, warning: true })),
    };
  });
}
