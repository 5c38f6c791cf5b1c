import { LANES } from '../../../webview/board/model/lanes';
import { readPreferences } from '../../../webview/board/model/preferences';
import { receive } from '../../../webview/board/model/receive';
import { initialState } from '../../../webview/board/model/state';

export const HEADER = { projects: [{ key: 'shop', name: 'shop' }], project: 'shop', loading: false };

export function card(id, state, more = {}) {
  const name = more.name ?? `${id}-ticket`;
  return {
    id,
    name,
    state,
    path: `.ct2/${state}/${name}.md`,
    title: `Ticket ${id}`,
    priority: 'medium',
    sealed: '',
    updated: '',
    round: 0,
    criteria: { total: 0, checked: 0 },
    blockers: [],
    marks: [],
    ...more,
  };
}

export const problem = (message) => ({ code: 'test', message, line: 1 });

export const boardOf = (cards, saved) =>
  receive(initialState(readPreferences(saved)), { kind: 'reset', header: HEADER, cards }, false);

export const ids = (cards) => cards.map((each) => each.id);

/** The ids in each lane that has any. */
export const idsByLane = (lanes) =>
  Object.fromEntries(LANES.filter((lane) => lanes[lane].length > 0).map((lane) => [lane, ids(lanes[lane])]));
