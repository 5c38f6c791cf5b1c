import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareCards } from '../../../src/features/board/card';
import { PRIORITIES, STATES } from '../../../src/ledger/model/vocabulary';
import { laneOf, mapLanes, NO_CARDS, patchLanes } from '../../../webview/board/model/lanes';
import { card, idsByLane } from './support.mjs';

const lanesOf = (cards) => patchLanes(NO_CARDS, cards, []).lanes;

test('rework tops the backlog, and escalated tickets have their own lane', () => {
  const lanes = lanesOf([
    card('001', 'backlog'),
    card('002', 'backlog', { priority: 'critical' }),
    card('003', 'rejected', { priority: 'low' }),
    card('004', 'escalated'),
  ]);
  expect(idsByLane(lanes)).toEqual({ escalated: ['004'], backlog: ['003', '002', '001'] });
});

test('two files with one id are two cards', () => {
  const lanes = lanesOf([card('001', 'draft'), card('001', 'draft', { name: '001-copy' })]);
  expect(idsByLane(lanes)).toEqual({ draft: ['001', '001'] });
});

test('a patch keeps the very arrays of the lanes that it does not touch', () => {
  const draft = card('001', 'draft');
  const before = lanesOf([draft, card('002', 'done')]);
  const { lanes, dropped } = patchLanes(before, [card('001', 'backlog')], [draft.path]);
  expect(idsByLane(lanes)).toEqual({ backlog: ['001'], done: ['002'] });
  expect(lanes.done).toBe(before.done);
  expect(dropped).toEqual([draft]);
});

test('one change among 10,000 cards compares only a few of them', () => {
  const compared = new Set();
  const watched = (id) => ({
    ...card(id, 'done'),
    get updated() {
      compared.add(id);
      return '';
    },
  });
  const before = lanesOf(Array.from({ length: 10_000 }, (_, index) => watched(String(index))));
  compared.clear();
  const { lanes } = patchLanes(before, [card('5000', 'done', { title: 'Renamed' })], []);
  expect(compared.size).toBeLessThan(20);
  expect(lanes.done[4999].title).toBe('Renamed');
});

test('after any run of patches, the lanes equal a fresh sort', () => {
  const anyCard = fc
    .tuple(fc.nat(12), fc.constantFrom(...STATES), fc.constantFrom(...PRIORITIES), fc.nat(3))
    .map(([id, state, priority, day]) => card(String(id), state, { priority, updated: `${day}`, sealed: `${day}` }));
  const anyPatch = fc.record({
    cards: fc.uniqueArray(anyCard, { selector: (each) => each.path }),
    removed: fc.array(anyCard.map((each) => each.path)),
  });

  fc.assert(
    fc.property(fc.array(anyPatch), (patches) => {
      const files = new Map();
      let lanes = NO_CARDS;
      for (const { cards, removed } of patches) {
        for (const path of removed) files.delete(path);
        for (const each of cards) files.set(each.path, each);
        ({ lanes } = patchLanes(lanes, cards, removed));
      }
      const fresh = mapLanes((lane) => [...files.values()].filter((each) => laneOf(each) === lane).sort(compareCards));
      expect(lanes).toEqual(fresh);
    }),
  );
});
