import assert from 'node:assert/strict';
import { test } from 'node:test';
import { settle } from '../src/settle.js';

const paymentsFor = (balances) => settle(new Map(Object.entries(balances)));

test('pays back whoever is owed', () => {
  assert.deepEqual(paymentsFor({ Ana: 1600, Ben: -200, Cy: -1400 }), [
    { from: 'Ben', to: 'Ana', cents: 200 },
    { from: 'Cy', to: 'Ana', cents: 1400 },
  ]);
});

test('settles small debts too', () => {
  assert.deepEqual(paymentsFor({ Ana: 40, Ben: -40 }), [{ from: 'Ben', to: 'Ana', cents: 40 }]);
});
