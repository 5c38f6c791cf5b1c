import { errorsIn, type Problem } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import type { Ticket } from '../../ledger/tickets/ticket';
import { reviewsOfOtherCode } from '../reviews/reviewed-code';
import { problemsOf } from '../tickets/gate-check';
import { proofOf, unprovenCriteria } from '../verify/criteria-proof';
import { doneChecks, ROUND_EVIDENCE } from './done-gate';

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
