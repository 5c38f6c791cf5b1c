import { columnOf, COLUMNS } from '../../../src/core/tickets/move-table';
import { type Card, compareCards } from '../../../src/features/board/card';

/** A lane is a column, or the strip of escalated tickets above them. */
export const LANES = ['escalated', ...COLUMNS] as const;
export type Lane = (typeof LANES)[number];

/** In one list, what is moving comes first. */
export const STACKED_LANES: readonly Lane[] = ['escalated', 'in-progress', 'in-review', 'backlog', 'draft', 'done'];

/** Each lane's cards in order. A lane that did not change keeps its array, and so is not drawn again. */
export type Lanes = Record<Lane, readonly Card[]>;

export const laneOf = (card: Card): Lane => columnOf(card.state) ?? 'escalated';

export const mapLanes = (cardsOf: (lane: Lane) => readonly Card[]): Lanes =>
  Object.fromEntries(LANES.map((lane) => [lane, cardsOf(lane)])) as Lanes;

export const NO_CARDS = mapLanes(() => []);

export const countCards = (lanes: Lanes): number => LANES.reduce((sum, lane) => sum + lanes[lane].length, 0);

export function findCard(lanes: Lanes, test: (card: Card) => boolean): Card | undefined {
  for (const lane of LANES) {
    const card = lanes[lane].find(test);
    if (card) return card;
  }
  return undefined;
}

/** Adds or replaces `cards` and drops the `removed` paths. `dropped` is what was replaced or removed. */
export function patchLanes(before: Lanes, cards: Card[], removed: string[]): { lanes: Lanes; dropped: Card[] } {
  const touched = new Set([...removed, ...cards.map((card) => card.path)]);
  const dropped: Card[] = [];
  const lanes = mapLanes((lane) => {
    const kept: Card[] = [];
    for (const card of before[lane]) (touched.has(card.path) ? dropped : kept).push(card);
    const added = cards.filter((card) => laneOf(card) === lane).sort(compareCards);
    return added.length === 0 && kept.length === before[lane].length ? before[lane] : merge(kept, added);
  });
  return { lanes, dropped };
}

/** Merges two sorted lists, comparing only enough to place each of `added`. */
function merge(kept: Card[], added: Card[]): Card[] {
  const merged: Card[] = [];
  let next = 0;
  for (const card of added) {
    const place = placeOf(card, kept, next);
    while (next < place) merged.push(kept[next++]!);
    merged.push(card);
  }
  return merged.concat(kept.slice(next));
}

/** How many of the sorted `cards` come before this one. */
export function placeOf(card: Card, cards: readonly Card[], atLeast = 0): number {
  let [low, high] = [atLeast, cards.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareCards(cards[middle]!, card) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
