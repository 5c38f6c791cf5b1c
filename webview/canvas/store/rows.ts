import type { Plan } from '../../../src/features/canvas/plan';
import { edit } from './store';

type ListName = 'scope' | 'tickets' | 'criteria' | 'constraints';
type RowOf<List extends ListName> = Plan[List][number];

/** Edits one list of the plan. Untouched rows keep their identity, so that only the edited one renders again. */
export const rowsOf = <List extends ListName>(list: List) => {
  const update = (change: (rows: RowOf<List>[]) => RowOf<List>[]) => edit((plan) => ({ [list]: change(plan[list]) }));
  return {
    change: (key: string, patch: Partial<RowOf<List>>) =>
      update((rows) => rows.map((row) => (row.key === key ? { ...row, ...patch } : row))),
    remove: (key: string) => update((rows) => rows.filter((row) => row.key !== key)),
    add: (row: Omit<RowOf<List>, 'key'>) =>
      update((rows) => [...rows, { ...row, key: `new-${Math.random().toString(36).slice(2, 10)}` } as RowOf<List>]),
  };
};
