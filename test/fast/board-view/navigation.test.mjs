import { expect, test } from 'vitest';
import { cardAfterKey, firstCard, reachable } from '../../../webview/board/model/navigation';
import { boardOf, card } from './support.mjs';

const CARDS = [
  card('1', 'escalated'),
  ...['4', '3', '2'].map((id) => card(id, 'draft')),
  ...['5', '6'].map((id) => card(id, 'backlog')),
  card('7', 'in-review'),
];

function press(key, id, layout, saved) {
  const from = CARDS.find((each) => each.id === id);
  return cardAfterKey(key, from, reachable(boardOf(CARDS, saved), layout), layout)?.id;
}

test.each([
  ['ArrowDown', '4', '3'],
  ['ArrowDown', '2', '2'],
  ['ArrowUp', '5', '1'],
  ['ArrowDown', '1', '4'],
  ['ArrowRight', '3', '6'],
  ['ArrowRight', '2', '6'],
  ['ArrowRight', '6', '7'],
  ['ArrowRight', '7', '7'],
  ['ArrowLeft', '3', '3'],
  ['Home', '2', '4'],
  ['End', '4', '2'],
  ['PageDown', '4', '2'],
  ['PageUp', '3', '4'],
  ['x', '3', undefined],
])('side by side, %s goes from %s to %s', (key, from, to) => {
  expect(press(key, from, 'wide')).toBe(to);
});

test.each([
  ['ArrowDown', '6', '4'],
  ['ArrowUp', '4', '6'],
  ['ArrowDown', '7', '5'],
  ['ArrowUp', '1', '1'],
  ['ArrowRight', '5', '4'],
  ['ArrowLeft', '7', '1'],
])('stacked, %s goes from %s to %s', (key, from, to) => {
  expect(press(key, from, 'stacked')).toBe(to);
});

test('a collapsed lane is passed over, but only where lanes collapse', () => {
  expect(press('ArrowRight', '7', 'stacked', { collapsed: ['backlog'] })).toBe('4');
  expect(press('ArrowRight', '4', 'wide', { collapsed: ['backlog'] })).toBe('5');
});

test('the first card is the first that the search shows', () => {
  expect(firstCard(reachable(boardOf(CARDS, { query: { text: '6' } }), 'wide')).id).toBe('6');
  expect(firstCard(reachable(boardOf([]), 'wide'))).toBeUndefined();
});
