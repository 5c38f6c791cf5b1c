import { type Column, MOVES, moveTo, whyNoMove } from '../../../src/core/tickets/move-table';
import type { Card, Offer } from '../../../src/features/board/card';
import type { NextStep } from '../../../src/features/board/status';
import { columnAhead, columnBehind } from '../model/gate';
import { laneOf } from '../model/lanes';
import { currentLayout } from '../model/layout';
import { firstCard, reachable } from '../model/navigation';
import type { Preferences } from '../model/preferences';
import { toggled } from '../model/preferences';
import type { Query } from '../model/query';
import { announce, type BoardState, isReadOnly, moveUnderWay, prefer, spotlight, withQuery } from '../model/state';
import { board, send } from './store';

const set = (change: Partial<BoardState>) => board.update((state) => ({ ...state, ...change }));

export const setPreferences = (change: Partial<Preferences>) => board.update((state) => prefer(state, change));

export const setQuery = (change: Partial<Query>) => board.update((state) => withQuery(state, change));

export const openFile = (path: string, line?: number) => send({ kind: 'open', path, line });

export const act = (card: Card, action: 'showTicket' | 'rename' | 'deleteDraft') =>
  send({ kind: 'act', path: card.path, action });

export const openCard = (card: Card) => act(card, 'showTicket');

/** The user's own choice also calls off a reveal that is still waiting for its card. */
export const select = (card: Card) => set({ selected: card, awaited: undefined });

export const focusCard = (card: Card) => board.update((state) => spotlight(state, card, true));

export const endSpotlight = () => set({ spotlight: undefined });

/** Puts focus on the selected card, or on the first if that one is out of reach. */
export function focusCards(): void {
  const { selected } = board.get();
  const lanes = reachable(board.get(), currentLayout());
  const card = selected && lanes[laneOf(selected)].includes(selected) ? selected : firstCard(lanes, currentLayout());
  if (card) focusCard(card);
}

export const startDrag = (card: Card) => set({ dragged: card, selected: card });

export const endDrag = () => set({ dragged: undefined });

export const dismissRefusal = () => set({ refusal: undefined });

/** Asks for the move that leads to a column. The card stays where it is until a patch says otherwise. */
export function moveCard(card: Card, column: Column): void {
  const state = board.get();
  if (isReadOnly(state)) return board.update(() => announce(state, state.header?.readOnly ?? ''));
  if (moveUnderWay(state, card)) return;
  const move = moveTo(card.state, column);
  set({ refusal: move ? undefined : { card, message: whyNoMove(card.state, column), problems: [] } });
  if (move) send({ kind: 'move', path: card.path, move });
}

export const moveAhead = (card: Card) => moveCard(card, columnAhead(card) ?? 'done');

export function moveBack(card: Card): void {
  // A draft is already at the start. Any other card with no way back is told why.
  if (card.state !== 'draft') moveCard(card, columnBehind(card) ?? 'draft');
}

export const takeOffer = (card: Card, offer: Offer) => send({ kind: 'offer', path: card.path, offer });

export function takeStep(card: Card, { move, offer }: NextStep): void {
  if (offer) takeOffer(card, offer);
  else moveCard(card, MOVES[move].column);
}

/** Puts a backlog card next to another. */
export function reorder(card: Card, side: 'before' | 'after', other: Card): void {
  if (isReadOnly(board.get()) || card.path === other.path) return;
  const waiting = [card, other].find(({ passedOver }) => passedOver);
  const message = `${waiting?.id} cannot be started yet, so it stays below the tickets that can.`;
  if (waiting && card.passedOver !== other.passedOver && !(side === 'before' && waiting === other))
    return set({ refusal: { card, message, problems: [] } });
  const ready = board.get().lanes.backlog.findLast((each) => !each.passedOver && each.path !== card.path);
  const [where, anchor] = waiting && !card.passedOver && ready ? (['after', ready] as const) : [side, other];
  send({ kind: 'reorder', path: card.path, side: where, other: anchor.path });
}

export function nudge(card: Card, step: 1 | -1): void {
  const cards = board.get().shown.backlog;
  const other = cards.includes(card) ? cards[cards.indexOf(card) + step] : undefined;
  if (other) reorder(card, step < 0 ? 'before' : 'after', other);
}

export const clearMarks = () => set({ marked: [] });

export const toggleMark = (card: Card) => set({ marked: toggled(board.get().marked, card.path) });

/** From the card that was marked last, as in any list. */
export function markUpTo(card: Card, from: Card | undefined): void {
  const { shown, marked } = board.get();
  const cards = shown[laneOf(card)];
  const [start, end] = [cards.findIndex(({ path }) => path === (marked.at(-1) ?? from?.path)), cards.indexOf(card)];
  const range = start < 0 ? [card] : cards.slice(Math.min(start, end), Math.max(start, end) + 1);
  set({ marked: [...new Set([...marked, ...range.map(({ path }) => path)])] });
}

export const typeText = (text: string) =>
  board.update((state) => withQuery({ ...state, createError: undefined }, { text }));

export function createTicket(): void {
  const state = board.get();
  const { text } = state.preferences.query;
  if (text.trim() === '' || state.creating !== undefined || isReadOnly(state)) return;
  set({ creating: text, createError: undefined });
  send({ kind: 'create', title: text.trim() });
}
