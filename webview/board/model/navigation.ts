import { COLUMNS } from '../../../src/core/tickets/move-table';
import type { Card } from '../../../src/features/board/card';
import { type Lane, laneOf, LANES, type Lanes, mapLanes, placeOf, STACKED_LANES } from './lanes';
import type { BoardState } from './state';
import { isCollapsed } from './state';

export type Layout = 'stacked' | 'wide';

const PAGE = 10;

const orderOf = (layout: Layout) => (layout === 'stacked' ? STACKED_LANES : LANES);

/** The cards that focus can land on: those that neither the query nor a collapsed lane hides. */
export const reachable = (state: BoardState, layout: Layout): Lanes =>
  mapLanes((lane) => (layout === 'stacked' && isCollapsed(state, lane) ? [] : state.shown[lane]));

export const firstCard = (lanes: Lanes, layout: Layout): Card | undefined => firstFilled(lanes, orderOf(layout))?.[0];

/** The card that a key leads to: `from` itself at an edge, and nothing for a key that does not navigate. */
export function cardAfterKey(key: string, from: Card, lanes: Lanes, layout: Layout): Card | undefined {
  const lane = laneOf(from);
  const cards = lanes[lane];
  const index = cards.indexOf(from);
  const { above, below, left, right } = neighbours(lane, layout);
  const across = (side: Lane[]) => at(firstFilled(lanes, side) ?? [from], layout === 'wide' ? index : 0);

  switch (key) {
    case 'ArrowUp':
      return cards[index - 1] ?? firstFilled(lanes, above)?.at(-1) ?? from;
    case 'ArrowDown':
      return cards[index + 1] ?? firstFilled(lanes, below)?.[0] ?? from;
    case 'ArrowLeft':
      return across(left);
    case 'ArrowRight':
      return across(right);
    case 'PageUp':
      return at(cards, index - PAGE);
    case 'PageDown':
      return at(cards, index + PAGE);
    case 'Home':
      return cards[0];
    case 'End':
      return cards.at(-1);
    default:
      return undefined;
  }
}

/** The card that now stands where `gone` stood. */
export function nearestTo(gone: Card, lanes: Lanes): Card | undefined {
  const cards = lanes[laneOf(gone)];
  return at(cards, placeOf(gone, cards));
}

/** The lanes on each side of one, nearest first. */
function neighbours(lane: Lane, layout: Layout): Record<'above' | 'below' | 'left' | 'right', Lane[]> {
  const order = orderOf(layout);
  const [before, after] = [order.slice(0, order.indexOf(lane)).reverse(), order.slice(order.indexOf(lane) + 1)];
  if (layout === 'stacked') return { above: before, below: after, left: before, right: after };
  if (lane === 'escalated') return { above: [], below: [...COLUMNS], left: [], right: [] };
  return { above: ['escalated'], below: [], left: before.filter((each) => each !== 'escalated'), right: after };
}

const firstFilled = (lanes: Lanes, order: readonly Lane[]) =>
  order.map((lane) => lanes[lane]).find((cards) => cards.length > 0);

const at = (cards: readonly Card[], index: number) => cards[Math.max(0, Math.min(index, cards.length - 1))];
