import { type Column, moveTo, whyNoMove } from '../../../src/core/tickets/move-table';
import type { Card, Offer } from '../../../src/features/board/card';
import { columnAhead, columnBehind } from '../model/gate';
import { laneOf } from '../model/lanes';
import { currentLayout } from '../model/layout';
import { firstCard, reachable } from '../model/navigation';
import type { Preferences } from '../model/preferences';
import type { Query } from '../model/query';
import { announce, type BoardState, isReadOnly, moveUnderWay, prefer, spotlight, withQuery } from '../model/state';
import { board, send } from './store';

const set = (change: Partial<BoardState>) => board.update((state) => ({ ...state, ...change }));

export const setPreferences = (change: Partial<Preferences>) => board.update((state) => prefer(state, change));

export const setQuery = (change: Partial<Query>) => board.update((state) => withQuery(state, change));

export const openFile = (path: string, line?: number) => send({ kind: 'open', path, line });

export const openCard = (card: Card) => openFile(card.path, card.broken ? card.blockers[0]?.line : undefined);

/** The user's own choice also calls off a reveal that is still waiting for its card. */
export const select = (card: Card) => set({ selected: card, awaited: undefined });

export const focusCard = (card: Card) => board.update((state) => spotlight(state, card, true));

export const endSpotlight = () => set({ spotlight: undefined });

/** Puts focus on the selected card, or on the first if that one is out of reach. */
export function focusCards(): void {
  const { selected } = board.get();
  const lanes = reachable(board.get(), currentLayout());
  const card = selected && lanes[laneOf(selected)].includes(selected) ? selected : firstCard(lanes);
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

export const typeTitle = (unsentTitle: string) =>
  board.update((state) => prefer({ ...state, createError: undefined }, { unsentTitle }));

export function createTicket(): void {
  const { preferences, creating } = board.get();
  const title = preferences.unsentTitle.trim();
  if (title === '' || creating !== undefined) return;
  set({ creating: preferences.unsentTitle, createError: undefined });
  send({ kind: 'create', title });
}
