import type { BoardHeader, ToBoard } from '../../../src/extension/board/protocol';
import type { Card } from '../../../src/features/board/card';
import { STATE_NAMES } from '../../../src/ledger/model/vocabulary';
import { findCard, NO_CARDS, patchLanes } from './lanes';
import { nearestTo } from './navigation';
import { EVERYTHING } from './query';
import { announce, type BoardState, isShown, spotlight, withLanes, withQuery } from './state';

/** The board after a message from the host. `mayFocus` is false while the user is working anywhere but on the cards. */
export function receive(state: BoardState, message: ToBoard, mayFocus: boolean): BoardState {
  switch (message.kind) {
    case 'reset':
      return revealAwaited(reset(state, message.header, message.cards, mayFocus), mayFocus);
    case 'header':
      return revealAwaited({ ...state, header: message.header }, mayFocus);
    case 'patch':
      return revealAwaited(patch(state, message.cards, message.removed, mayFocus), mayFocus);
    case 'reveal':
      return revealAwaited({ ...state, awaited: message.id }, mayFocus);
    case 'busy':
      return busy(state, message.moves);
    case 'refused':
      return { ...state, refusal: { ...message, card: cardWithId(state, message.id) } };
    case 'created':
      return created(state, message.error);
    default:
      return state;
  }
}

function reset(state: BoardState, header: BoardHeader, cards: Card[], mayFocus: boolean): BoardState {
  const next = withLanes({ ...state, header }, patchLanes(NO_CARDS, cards, []).lanes);
  return header.project === state.header?.project
    ? followSelected(next, cards, mayFocus)
    : { ...next, selected: undefined, marked: [], dragged: undefined, refusal: undefined, createError: undefined };
}

function patch(state: BoardState, cards: Card[], removed: string[], mayFocus: boolean): BoardState {
  const { lanes, dropped } = patchLanes(state.lanes, cards, removed);
  const { selected, dragged, refusal } = state;
  const next = {
    ...withLanes(state, lanes),
    dragged: dragged && (cards.find((card) => card.path === dragged.path) ?? dragged),
    marked: removed.length > 0 ? state.marked.filter((path) => !removed.includes(path)) : state.marked,
    // A refusal's lines are in a file that is no longer there.
    refusal: refusal?.card && removed.includes(refusal.card.path) ? undefined : refusal,
  };
  const followed = selected && dropped.includes(selected) ? followSelected(next, cards, mayFocus) : next;
  return announceMoves(followed, cards, dropped);
}

/** Keeps the selection on a ticket whose card was replaced by one of `cards`, or else near where it was. */
function followSelected(state: BoardState, cards: Card[], mayFocus: boolean): BoardState {
  const before = state.selected;
  if (!before) return state;
  const after = cards.find((card) => card.path === before.path) ?? cards.find((card) => card.id === before.id);
  if (!mayFocus) return { ...state, selected: after };
  if (after && isShown(state, after)) {
    return after.path === before.path ? { ...state, selected: after } : spotlight(state, after, true);
  }
  const neighbour = nearestTo(before, state.shown);
  return neighbour ? spotlight(state, neighbour, true) : { ...state, selected: undefined };
}

function announceMoves(state: BoardState, cards: Card[], dropped: Card[]): BoardState {
  const droppedPaths = new Set(dropped.map((card) => card.path));
  const droppedNames = new Set(dropped.map((card) => card.name));
  const [moved, ...others] = cards.filter((card) => droppedNames.has(card.name) && !droppedPaths.has(card.path));
  if (!moved) return state;
  return others.length > 0
    ? announce(state, `${others.length + 1} tickets moved.`)
    : announce(state, `${moved.id} moved to ${STATE_NAMES[moved.state]}.`);
}

function revealAwaited(state: BoardState, mayFocus: boolean): BoardState {
  const card = state.awaited === undefined ? undefined : cardWithId(state, state.awaited);
  if (!card) return state;
  const visible = isShown(state, card) ? state : withQuery(state, EVERYTHING);
  return spotlight({ ...visible, awaited: undefined }, card, mayFocus);
}

function busy(state: BoardState, moves: BoardState['busy']): BoardState {
  const next = { ...state, busy: moves };
  const started = Object.entries(moves).find(([id, move]) => state.busy[id] !== move);
  if (!started) return next;
  const [id, move] = started;
  // A new attempt, even one made from the menu, outdates the last one's refusal.
  const refusal = state.refusal?.card?.id === id ? undefined : state.refusal;
  return announce({ ...next, refusal }, `${move} ${id}: working.`);
}

function created(state: BoardState, error: string | undefined): BoardState {
  const next = { ...state, creating: undefined, createError: error };
  if (error !== undefined || state.creating === undefined) return next;
  // A quick typist has already begun the next title, after the one that was sent.
  const typed = state.preferences.query.text;
  const text = typed.startsWith(state.creating) ? typed.slice(state.creating.length) : typed;
  return announce(withQuery(next, { text }), `Created "${state.creating.trim()}".`);
}

/** Two files may share an id. The one that the user is acting on is the likelier meaning. */
const cardWithId = (state: BoardState, id: string): Card | undefined =>
  state.selected?.id === id ? state.selected : findCard(state.lanes, (card) => card.id === id);
