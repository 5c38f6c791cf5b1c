import { pushBranch } from '../core/git/branches/push';
import { submit, type SubmitOptions, submitProblems } from '../core/lifecycle/submit';
import { refuseUnless } from '../core/tickets/gate-check';
import { isProofRequired, proofOf, unprovenCriteria } from '../core/verify/criteria-proof';
import { type CheckProgress, runChecks } from '../core/verify/run-checks';
import { inspectWork } from '../core/verify/work';
import type { WritableLedger } from '../ledger/reader/ledger';
import { openTicket } from '../ledger/tickets/catalog';
import type { Ticket } from '../ledger/tickets/ticket';

export interface SubmitRequest extends SubmitOptions {
  /** Push the branch and see that it has a pull request. A flow that words its own gives the step that does that. */
  push?: boolean | (() => Promise<void>);
}

/** A push cannot be taken back, so whatever would refuse the submit has to refuse before it. */
async function proveBeforePush(ledger: WritableLedger, ticket: Ticket, progress: CheckProgress): Promise<void> {
  const work = await inspectWork(ledger, ticket);
  refuseUnless(ticket, 'submitted', submitProblems(ledger, ticket, work));
  if (!isProofRequired(ledger, ticket) || unprovenCriteria(proofOf(ledger, ticket, work.fingerprint)).length === 0)
    return;
  await runChecks(ledger, ticket, progress);
  const { fingerprint } = await inspectWork(ledger, ticket);
  refuseUnless(ticket, 'submitted', unprovenCriteria(proofOf(ledger, ticket, fingerprint)), 'unproven');
}

/** Proves the work, pushes it if that is asked for, and hands it to the reviewers. */
export async function submitTicket(ledger: WritableLedger, query: string, { push, ...options }: SubmitRequest = {}) {
  if (push) await proveBeforePush(ledger, openTicket(ledger, query, ['in-progress']), options);
  if (typeof push === 'function') await push();
  else if (push) {
    const { notes, warnings } = await pushBranch(ledger, query);
    notes.forEach((note) => options.onNote?.(note));
    warnings.forEach((warning) => options.onWarning?.(warning));
  }
  return submit(ledger, query, options);
}
