import type { BoardHeader } from '../../../src/extension/board/protocol';
import type { Card } from '../../../src/features/board/card';
import type { Problem } from '../../../src/ledger/model/problem';
import { type Lane, laneOf, type Lanes, mapLanes, NO_CARDS } from './lanes';
import type { Preferences } from './preferences';
import { filterCards, narrows, type Query } from './query';

export interface Refusal {
  /** Absent when the ticket is not on the board. */
  card?: Card;
  message: string;
  problems: Problem[];
}

export interface BoardState {
  /** Absent until the host has answered. */
  header?: BoardHeader;
  preferences: Preferences;
  lanes: Lanes;
  /** `lanes`, less what the query hides. */
  shown: Lanes;
  busy: Record<string, string>;
  selected?: Card;
  /** The paths of the cards that are picked out, to be sealed or run together. */
  marked: string[];
  /** A request to bring the selected card into view. Its list takes it up once. */
  spotlight?: { focus: boolean };
  /** The id of a ticket to reveal as soon as it has been read. */
  awaited?: string;
  dragged?: Card;
  refusal?: Refusal;
  /** The title that the host is making a ticket from. */
  creating?: string;
  createError?: string;
  /** For screen readers. `serial` makes the same words count as news again. */
  announcement: { text: string; serial: number };
}

export const initialState = (preferences: Preferences): BoardState => ({
  preferences,
  lanes: NO_CARDS,
  shown: NO_CARDS,
  busy: {},
  marked: [],
  announcement: { text: '', serial: 0 },
});

export const isReadOnly = (state: BoardState): boolean => state.header?.readOnly !== undefined;

export const moveUnderWay = (state: BoardState, card: Card): string | undefined =>
  Object.hasOwn(state.busy, card.id) ? state.busy[card.id] : undefined;

export const slotHolder = (state: BoardState): Card | undefined =>
  state.lanes['in-progress'].find(({ isParallel }) => !isParallel);

export const prefer = (state: BoardState, change: Partial<Preferences>): BoardState => ({
  ...state,
  preferences: { ...state.preferences, ...change },
});

export const announce = (state: BoardState, text: string): BoardState => ({
  ...state,
  announcement: { text, serial: state.announcement.serial + 1 },
});

export function withQuery(state: BoardState, change: Partial<Query>): BoardState {
  const query = { ...state.preferences.query, ...change };
  return { ...prefer(state, { query }), shown: mapLanes((lane) => filterCards(state.lanes[lane], query)) };
}

export function withLanes(state: BoardState, lanes: Lanes): BoardState {
  const shown = mapLanes((lane) =>
    lanes[lane] === state.lanes[lane] ? state.shown[lane] : filterCards(lanes[lane], state.preferences.query),
  );
  return { ...state, lanes, shown };
}

/** A search looks into closed lanes too. */
export const isCollapsed = ({ preferences }: BoardState, lane: Lane): boolean =>
  preferences.collapsed.includes(lane) && !narrows(preferences.query);

export const isShown = (state: BoardState, card: Card): boolean => state.shown[laneOf(card)].includes(card);

/** Selects a card and brings it into view, opening its lane if need be. */
export function spotlight(state: BoardState, card: Card, focus: boolean): BoardState {
  const { collapsed } = state.preferences;
  const lane = laneOf(card);
  const opened = collapsed.includes(lane)
    ? prefer(state, { collapsed: collapsed.filter((each) => each !== lane) })
    : state;
  return { ...opened, selected: card, spotlight: { focus } };
}
