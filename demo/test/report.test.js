import assert from 'node:assert/strict';
import { test } from 'node:test';
import { report } from '../src/report.js';

test('lists everyone, starting with whoever is owed most', () => {
  const balances = new Map(Object.entries({ Cy: -1400, Ben: 0, Ana: 1400 }));
  assert.equal(report(balances), 'Ana is owed 14.00\nBen is even\nCy owes 14.00');
});
