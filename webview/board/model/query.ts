import { nextMove } from '../../../src/core/tickets/move-table';
import type { Card } from '../../../src/features/board/card';
import type { Priority } from '../../../src/ledger/model/vocabulary';

interface ConditionRule {
  label: string;
  hint: string;
  holds: (card: Card) => boolean;
}

export const CONDITIONS = {
  ready: {
    label: 'Ready',
    hint: 'Nothing in the ticket stops its next move',
    holds: (card) => card.blockers.length === 0 && nextMove(card.state) !== undefined,
  },
  blocked: { label: 'Blocked', hint: 'Something stops its next move', holds: (card) => card.blockers.length > 0 },
  rework: {
    label: 'Rework',
    hint: 'Sent back by a review, and not done yet',
    holds: (card) => card.state === 'rejected' || (card.round > 0 && card.state !== 'done'),
  },
  broken: { label: 'Broken', hint: 'The file cannot be read as a ticket', holds: (card) => card.broken === true },
} satisfies Record<string, ConditionRule>;

export type Condition = keyof typeof CONDITIONS;
export const CONDITION_NAMES = Object.keys(CONDITIONS) as Condition[];

/** A card must have every word, any one of the priorities and any one of the conditions. An empty list asks nothing. */
export interface Query {
  text: string;
  priorities: Priority[];
  conditions: Condition[];
}

export const EVERYTHING: Query = { text: '', priorities: [], conditions: [] };

export const hasFilters = (query: Query): boolean => query.priorities.length + query.conditions.length > 0;

export const narrows = (query: Query): boolean => hasFilters(query) || wordsOf(query.text).length > 0;

export function filterCards(cards: readonly Card[], query: Query): readonly Card[] {
  if (!narrows(query)) return cards;
  const { priorities, conditions } = query;
  const wordTests = wordsOf(query.text).map(wordTest);
  return cards.filter(
    (card) =>
      (priorities.length === 0 || priorities.includes(card.priority)) &&
      (conditions.length === 0 || conditions.some((condition) => CONDITIONS[condition].holds(card))) &&
      wordTests.every((hasWord) => hasWord(card)),
  );
}

/** Tests the card's own strings: folding or joining 100,000 titles first would cost more than the search. */
function wordTest(typed: string): (card: Card) => boolean {
  // Input methods type full-width digits, and macOS may store an accent apart from its letter.
  const word = typed.normalize('NFKC');
  const spellings = new Set([typed, word, word.normalize('NFD')]);
  const inTitle = new RegExp([...spellings].map(escapeRegExp).join('|'), 'i');
  const inId = new RegExp(escapeRegExp(word).replace(/^#/, '^'), 'i');
  return (card) => inTitle.test(card.title) || inId.test(card.id);
}

const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
