import { errorsIn, type Problem } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import type { Ticket } from '../../ledger/tickets/ticket';
import { doubtsOf, type JudgedDoubt } from '../reviews/doubts';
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

export const LEVELS = ['proven', 'checked', 'reviewed', 'unverified'] as const;

export interface Assurance {
  /**
   * `proven` went through its trials as expected. `checked` passes its checks, with a doubt or with no trials.
   * `reviewed` rests on the two approvals alone. `unverified` would not have passed a required proof.
   */
  level: (typeof LEVELS)[number];
  reasons: Problem[];
  doubts: JudgedDoubt[];
}

export function levelOf(facts: {
  isSound: boolean;
  isBound: boolean;
  failsWithoutChange: boolean;
  isInDoubt: boolean;
}): Assurance['level'] {
  if (!facts.isSound) return 'unverified';
  return !facts.isBound ? 'reviewed' : facts.failsWithoutChange && !facts.isInDoubt ? 'proven' : 'checked';
}

/** How far a done ticket can be trusted. For one that is only submitted, how far it could be once it is approved. */
export function assuranceOf(ledger: Ledger, ticket: Ticket): Assurance {
  const [proof, doubts] = [proofOf(ledger, ticket), doubtsOf(ledger, ticket)];
  const reasons = ticket.state === 'done' ? errorsIn(doneProblems(ledger, ticket)) : unprovenCriteria(proof);
  const level = levelOf({
    isSound: reasons.length === 0,
    isBound: proof.some(({ state }) => state === 'proven'),
    failsWithoutChange: proof.some(({ failedWithoutChange }) => failedWithoutChange),
    isInDoubt: doubts.some(({ accepted }) => !accepted),
  });
  return { level, reasons, doubts };
}

export const assuranceJson = ({ level, doubts }: Assurance) => ({ level, doubts });
