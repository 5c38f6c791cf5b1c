import { needsPerson, nextMove } from '../../../src/core/tickets/move-table';
import { searchFor, wordsOf } from '../../../src/core/tickets/search';
import type { Card } from '../../../src/features/board/card';
import type { Priority } from '../../../src/ledger/model/vocabulary';

interface ConditionRule {
  label: string;
  hint: string;
  holds: (card: Card) => boolean;
}

const isBlocked = ({ state, blockers }: Card): boolean =>
  blockers.some((problem) => state !== 'in-progress' || needsPerson(problem));

export const CONDITIONS = {
  ready: {
    label: 'Ready',
    hint: 'Nothing in the ticket stops its next move',
    holds: (card) => !isBlocked(card) && nextMove(card.state) !== undefined,
  },
  blocked: { label: 'Blocked', hint: 'Something stops its next move', holds: isBlocked },
  rework: {
    label: 'Rework',
    hint: 'Sent back by a review, and not done yet',
    holds: (card) => card.state === 'rejected' || (card.round > 0 && card.state !== 'done'),
  },
  broken: { label: 'Broken', hint: 'The file cannot be read as a ticket', holds: (card) => card.broken === true },
} satisfies Record<string, ConditionRule>;

export type Condition = keyof typeof CONDITIONS;
export const CONDITION_NAMES = Object.keys(CONDITIONS) as Condition[];

/** A card must have every word, and any one each of the priorities, the conditions and the labels. An empty list asks nothing. */
export interface Query {
  text: string;
  priorities: Priority[];
  conditions: Condition[];
  labels: string[];
}

export const EVERYTHING: Query = { text: '', priorities: [], conditions: [], labels: [] };

export const hasFilters = (query: Query): boolean =>
  query.priorities.length + query.conditions.length + query.labels.length > 0;

export const narrows = (query: Query): boolean => hasFilters(query) || wordsOf(query.text).length > 0;

export function filterCards(cards: readonly Card[], query: Query): readonly Card[] {
  if (!narrows(query)) return cards;
  const { priorities, conditions, labels } = query;
  const matches = searchFor(query.text);
  return cards.filter(
    (card) =>
      (priorities.length === 0 || priorities.includes(card.priority)) &&
      (conditions.length === 0 || conditions.some((condition) => CONDITIONS[condition].holds(card))) &&
      (labels.length === 0 || labels.some((label) => card.labels?.includes(label))) &&
      matches(card.id, card.text ?? card.title),
  );
}
