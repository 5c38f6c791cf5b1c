import { isOneOf, PRIORITIES } from '../../../src/ledger/model/vocabulary';
import { type Lane, LANES } from './lanes';
import { CONDITION_NAMES, type Query } from './query';

/** What the user has set up or typed, kept while the view is hidden and across reloads. */
export interface Preferences {
  query: Query;
  filtersOpen: boolean;
  /** Only the stacked layout collapses lanes. */
  collapsed: Lane[];
}

/** Takes what still makes sense of a saved state, which another release may have written. */
export function readPreferences(saved: unknown): Preferences {
  const { query, filtersOpen, collapsed = ['done'] } = fieldsOf(saved);
  const { text, priorities, conditions, labels } = fieldsOf(query);
  return {
    query: {
      text: textOf(text),
      priorities: known(PRIORITIES, priorities),
      conditions: known(CONDITION_NAMES, conditions),
      labels: Array.isArray(labels) ? labels.map(textOf) : [],
    },
    filtersOpen: filtersOpen === true,
    collapsed: known(LANES, collapsed),
  };
}

export const toggled = <T>(list: readonly T[], item: T): T[] =>
  list.includes(item) ? list.filter((each) => each !== item) : [...list, item];

const fieldsOf = (value: unknown) => (value ?? {}) as Record<string, unknown>;

const textOf = (value: unknown) => (typeof value === 'string' ? value : '');

const known = <T extends string>(words: readonly T[], list: unknown): T[] =>
  Array.isArray(list) ? list.filter((item) => isOneOf(words, item)) : [];
