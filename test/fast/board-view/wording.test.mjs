import { expect, test } from 'vitest';
import { describeCard, describeClock, tallyProof } from '../../../webview/board/model/wording';
import { card, problem } from './support.mjs';

test('proof is counted in words', () => {
  expect(tallyProof(['stale', 'proven', 'open', 'proven'])).toEqual(['2 proven', '1 stale', '1 open']);
});

test.each([
  [47.9, 'neutral', '47 min of 1 h'],
  [48, 'warning', '48 min of 1 h'],
  [60.9, 'warning', '1 h of 1 h'],
  [61, 'error', '1 h 1 min, over 1 h'],
])('%d minutes against an hour is %s', (minutes, tone, label) => {
  expect(describeClock({ since: 0, limitMinutes: 60 }, minutes * 60_000)).toMatchObject({ tone, label });
});

test("a card's spoken name has its state and its trouble", () => {
  const blockers = [problem('Unclosed')];
  expect(describeCard(card('001', 'rejected'))).toBe('001 Ticket 001, Rework');
  expect(describeCard(card('001', 'draft', { blockers }))).toBe('001 Ticket 001, Draft, blocked');
  expect(describeCard(card('001', 'draft', { blockers, broken: true }))).toBe('001 Ticket 001, Draft, broken');
});
