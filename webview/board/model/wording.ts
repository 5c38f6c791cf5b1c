import { type Card, type Clock, type Mark, NEAR_LIMIT } from '../../../src/features/board/card';
import type { ProofState, State } from '../../../src/ledger/model/vocabulary';
import { formatMinutes, minutesSince } from '../../../src/system/time';

export const STATE_NAMES: Record<State, string> = {
  draft: 'Draft',
  backlog: 'Backlog',
  'in-progress': 'In progress',
  'in-review': 'In review',
  rejected: 'Rework',
  escalated: 'Escalated',
  done: 'Done',
};

const PROOF_ORDER: ProofState[] = ['proven', 'failing', 'stale', 'claimed', 'open'];
export const capitalize = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export const formatCount = (count: number): string => count.toLocaleString('en');

/** Such as "1 proven" and "1 stale". */
export function tallyProof(proof: readonly ProofState[]): string[] {
  return PROOF_ORDER.flatMap((state) => {
    const count = proof.filter((each) => each === state).length;
    return count > 0 ? `${count} ${state}` : [];
  });
}

export function describeClock({ since, limitMinutes }: Clock, now: number): Mark {
  const minutes = minutesSince(since, now);
  const [spent, limit] = [formatMinutes(minutes), formatMinutes(limitMinutes)];
  if (minutes > limitMinutes) {
    return { tone: 'error', label: `${spent}, over ${limit}`, detail: `Past the breaker's limit of ${limit}` };
  }
  return {
    tone: minutes >= limitMinutes * NEAR_LIMIT ? 'warning' : 'neutral',
    label: `${spent} of ${limit}`,
    detail: `${formatMinutes(limitMinutes - minutes)} left before the breaker's limit`,
  };
}

/** A card's name for screen readers. */
export function describeCard(card: Card): string {
  const trouble = card.broken ? 'broken' : card.blockers.length > 0 && 'blocked';
  return [`${card.id} ${card.title}`, STATE_NAMES[card.state], trouble].filter(Boolean).join(', ');
}
