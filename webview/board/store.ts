import type { FromBoard, ToBoard } from '../../src/extension/board/protocol';
import { connectToHost } from '../ui/host';
import { createStore, useStore } from '../ui/store';
import { readPreferences } from './model/preferences';
import { receive } from './model/receive';
import { type BoardState, initialState } from './model/state';

const host = connectToHost<ToBoard, FromBoard>();

export const { send } = host;

export const board = createStore(initialState(readPreferences(host.load())));

export const useBoard = <Value>(select: (state: BoardState) => Value): Value => useStore(board, select);

/** Focus is on a card or on nothing, so moving it takes it from no editor, box or button. */
function mayFocus(): boolean {
  const focused = document.activeElement;
  return document.hasFocus() && (focused === document.body || Boolean(focused?.closest('[data-ticket]')));
}

export function connect(): void {
  let saved = board.get().preferences;
  board.subscribe(() => {
    const { preferences } = board.get();
    if (preferences !== saved) host.save((saved = preferences));
  });
  host.listen((message) => board.update((state) => receive(state, message, mayFocus())));
  send({ kind: 'ready' });
}
