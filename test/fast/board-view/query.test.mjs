import { expect, test } from 'vitest';
import { readPreferences } from '../../../webview/board/model/preferences';
import { EVERYTHING, filterCards } from '../../../webview/board/model/query';
import { card, ids, problem } from './support.mjs';

const CARDS = [
  card('001', 'done', { title: 'Add to cart', round: 1 }),
  card('002', 'draft', { title: 'Empty the Cart on logout', priority: 'high', blockers: [problem('No criteria')] }),
  card('003', 'rejected', { title: 'Return Map<string, List<T>> (a.*)', priority: 'low' }),
  card('014', 'draft', { title: 'Cafe\u0301 menu', broken: true, blockers: [problem('Unclosed')] }),
  card('140', 'in-progress', { title: '注文を保存', priority: 'high', round: 1 }),
];

const found = (query) => ids(filterCards(CARDS, { ...EVERYTHING, ...query }));

test.each([
  ['CART', ['001', '002']],
  ['logout  cart', ['002']],
  ['cart 001', ['001']],
  ['14', ['014', '140']],
  ['#14', ['140']],
  ['list<t> (a.*', ['003']],
  ['.+', []],
  ['caf\u00e9', ['014']],
  ['保存\u3000１４０', ['140']],
])('searching for %j finds %j', (text, expected) => {
  expect(found({ text })).toEqual(expected);
});

test('a blank search costs nothing', () => {
  expect(filterCards(CARDS, { ...EVERYTHING, text: '  ' })).toBe(CARDS);
});

test.each([
  ['ready', ['003', '140']],
  ['blocked', ['002', '014']],
  ['rework', ['003', '140']],
  ['broken', ['014']],
])('the %s filter keeps %j', (condition, expected) => {
  expect(found({ conditions: [condition] })).toEqual(expected);
});

test('filters of one kind widen, and of different kinds narrow', () => {
  expect(found({ priorities: ['high', 'low'] })).toEqual(['002', '003', '140']);
  expect(found({ conditions: ['broken', 'rework'] })).toEqual(['003', '014', '140']);
  expect(found({ priorities: ['high'], conditions: ['blocked'], text: 'cart' })).toEqual(['002']);
});

test('preferences survive being saved', () => {
  const query = { text: 'cart', priorities: ['high'], conditions: ['blocked'], labels: ['web'] };
  const preferences = { query, filtersOpen: true, collapsed: ['done'] };
  expect(readPreferences(JSON.parse(JSON.stringify(preferences)))).toEqual(preferences);
});

test.each([
  undefined,
  null,
  'text',
  { query: { text: 7, priorities: 'high', conditions: ['retired'] }, collapsed: ['archive'] },
])('a saved state of %j hides no open ticket', (saved) => {
  expect(readPreferences(saved)).toEqual({
    query: EVERYTHING,
    filtersOpen: false,
    collapsed: saved?.collapsed ? [] : ['done'],
  });
});
