import type { Ledger } from '../../ledger/ledger';
import { errorsIn, type Problem } from '../../ledger/problem';
import { readSidecars } from '../../ledger/records/sidecar';
import { readSubmission } from '../../ledger/records/submission';
import type { Ticket } from '../../ledger/tickets/ticket';
import { problemsOf } from '../gates/check';
import { doneChecks, ROUND_EVIDENCE } from '../gates/done-gate';
import { proofOf, unprovenCriteria } from './criteria-proof';

/** Reviews that say which code they read, where that is not what was submitted. */
export function reviewsOfOtherCode(
  ledger: Ledger,
  ticket: Ticket,
  sidecars = readSidecars(ledger, ticket.id, ticket.round),
): Problem[] {
  const submission = readSubmission(ledger, ticket.id, ticket.round);
  if (!submission) return [];
  return sidecars.flatMap(({ front, path }) => {
    const [snapshot, patch] = [front.text('snapshot'), front.text('patch')];
    const sameCode =
      snapshot &&
      [submission.commit, submission.fingerprint, ...(submission.refreshed_from ?? [])].some(
        (id) => snapshot.length >= 7 && id?.startsWith(snapshot),
      );
    if (patch ? patch === submission.patch : !snapshot || sameCode) return [];
    const message =
      'This review read other code than was submitted in this round, so it does not count. Review the submitted code.';
    return { code: 'review_snapshot', path, line: front.lineOf(patch ? 'patch' : 'snapshot'), message };
  });
}

/** Why two approvals are not enough. A warning does not hold the ticket even where proof is required. */
export function doneProblems(ledger: Ledger, ticket: Ticket): Problem[] {
  const proof = proofOf(ledger, ticket);
  const unbound = proof.every(({ commands }) => commands.length === 0);
  const gate = problemsOf(doneChecks(ledger, ticket)).map((problem) =>
    unbound && problem.code === ROUND_EVIDENCE ? { ...problem, warning: true } : problem,
  );
  return [...gate, ...unprovenCriteria(proof), ...reviewsOfOtherCode(ledger, ticket)];
}

export interface Assurance {
  /** `reviewed` rests on the two approvals alone. `unverified` would not have passed a required proof. */
  level: 'proven' | 'reviewed' | 'unverified';
  reasons: Problem[];
}

/** How far a done ticket can be trusted. */
export function assuranceOf(ledger: Ledger, ticket: Ticket): Assurance {
  const reasons = errorsIn(doneProblems(ledger, ticket));
  if (reasons.length > 0) return { level: 'unverified', reasons };
  return { level: proofOf(ledger, ticket).some(({ state }) => state === 'proven') ? 'proven' : 'reviewed', reasons };
}
