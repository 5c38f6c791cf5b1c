import type { ToTicket } from '../../../src/extension/ticket/protocol';
import { followFile, onSaved, restore, setUnsealing } from './editing';
import { host, panel, send, set, setMessage } from './store';

const MOST_ROWS = 20_000;

function receive(message: ToTicket): void {
  const state = panel.get();
  switch (message.kind) {
    case 'view': {
      const [card, before] = [message.view.card, state.shown?.view.card];
      const isPutRight = card.state === 'draft' && card.blockers.length === 0 && Boolean(before?.blockers.length);
      const isOutdated = card.path !== before?.path || isPutRight || (message.busy && !state.shown?.busy);
      set({ shown: message, isGone: false, refusal: isOutdated ? undefined : state.refusal });
      return followFile(message.view.form);
    }
    case 'gone':
      return set({ isGone: true });
    case 'changes':
      return set({ changes: message.changes });
    case 'activity':
      return set({
        activity: (message.isWhole ? message.rows : [...state.activity, ...message.rows]).slice(-MOST_ROWS),
      });
    case 'kept':
      return restore(message.edits);
    case 'saved':
      return onSaved(message);
    case 'hints':
      return set({ hints: message.hints });
    case 'resealed':
      return setUnsealing(false);
    case 'refused':
      return set({ refusal: message });
    case 'tried':
      return set({ tried: { ...state.tried, [message.command]: message.result } });
    case 'said':
      return setMessage({ text: message.error ? state.message.text : '', error: message.error });
  }
}

export function connect(): void {
  host.listen(receive);
  send({ kind: 'ready' });
}
