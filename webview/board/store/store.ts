import type { FromBoard, ToBoard } from '../../../src/extension/board/protocol';
import { connectToHost } from '../../ui/host';
import { createStore, useStore } from '../../ui/store';
import { readPreferences } from '../model/preferences';
import { receive } from '../model/receive';
import { type BoardState, initialState } from '../model/state';
import { mayMoveFocus } from './focus';

const host = connectToHost<ToBoard, FromBoard>();

export const { send } = host;

export const board = createStore(initialState(readPreferences(host.load())));

export const useBoard = <Value>(select: (state: BoardState) => Value): Value => useStore(board, select);

export function connect(): void {
  let saved = board.get().preferences;
  board.subscribe(() => {
    const { preferences } = board.get();
    if (preferences !== saved) host.save((saved = preferences));
  });
  host.listen((message) => {
    board.update((state) => receive(state, message, mayMoveFocus()));
    if (message.kind === 'reset') requestAnimationFrame(() => setTimeout(() => send({ kind: 'drawn' })));
  });
  send({ kind: 'ready' });
}
