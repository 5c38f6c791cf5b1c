import assert from 'node:assert/strict';
import { test } from 'node:test';
import { balances } from '../src/balances.js';

test('sets what each person paid against their shares', () => {
  const totals = balances([
    { paidBy: 'Ana', cents: 3000, sharedBy: ['Ana', 'Ben', 'Cy'] },
    { paidBy: 'Ben', cents: 800, sharedBy: ['Ana', 'Cy'] },
  ]);
  assert.deepEqual(Object.fromEntries(totals), { Ana: 1600, Ben: -200, Cy: -1400 });
});
