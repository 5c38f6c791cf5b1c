import { expect, test } from 'vitest';
import { whyNoMove } from '../../../src/core/tickets/move-table';
import { columnAhead, columnBehind, gateFor } from '../../../webview/board/model/gate';
import { card, problem } from './support.mjs';

test('a column names the move that it would run', () => {
  expect(gateFor(card('001', 'draft'), 'backlog')).toEqual({ accepts: true, move: 'Seal' });
});

test('blockers close the way ahead, but not the way back', () => {
  const stuck = card('001', 'in-progress', { blockers: [problem('Not ticked'), problem('No plan')] });
  expect(gateFor(stuck, 'in-review', stuck)).toEqual({ accepts: false, move: 'Submit', reason: 'Not ticked', more: 1 });
  expect(gateFor(stuck, 'backlog', stuck)).toEqual({ accepts: true, move: 'Move to Backlog' });
});

test('an occupied slot offers to park its holder', () => {
  const gate = gateFor(card('001', 'backlog'), 'in-progress', card('002', 'in-progress'));
  expect(gate).toEqual({ accepts: true, move: 'Set 002 aside and start' });
});

test('a column that no move leads to says why', () => {
  expect(gateFor(card('001', 'draft'), 'done')).toEqual({
    accepts: false,
    reason: whyNoMove('draft', 'done'),
    more: 0,
  });
});

test.each([
  ['draft', 'backlog', undefined],
  ['backlog', 'in-progress', 'draft'],
  ['rejected', 'in-progress', 'draft'],
  ['in-progress', 'in-review', 'backlog'],
  ['in-review', 'done', 'backlog'],
  ['escalated', 'in-progress', 'draft'],
  ['done', undefined, undefined],
])('from %s, the keys lead ahead to %s and back to %s', (state, ahead, behind) => {
  expect([columnAhead(card('001', state)), columnBehind(card('001', state))]).toEqual([ahead, behind]);
});

test('what a submit sees to by itself does not close the way', () => {
  const working = card('001', 'in-progress', { blockers: [{ ...problem('No plan'), code: 'plan_evidence' }] });
  expect(gateFor(working, 'in-review', working)).toEqual({ accepts: true, move: 'Submit' });
});
