import type { FromRunPanel, ToRunPanel } from '../../src/extension/run-panel/protocol';
import { connectToHost } from '../ui/host';
import { createStore, useStore } from '../ui/store';

const host = connectToHost<ToRunPanel, FromRunPanel>();
const store = createStore<ToRunPanel | undefined>(undefined);

export const { send } = host;
export const useShown = () => useStore(store, (shown) => shown);

export function connect(): void {
  host.listen((shown) => store.update(() => shown));
  send({ kind: 'ready' });
}
