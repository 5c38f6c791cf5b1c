import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readExpenses } from '../src/csv.js';

test('reads one expense a line and skips blank lines', () => {
  assert.deepEqual(readExpenses('Taxi,Ana,18.00,Ana Ben\n\n'), [
    { what: 'Taxi', paidBy: 'Ana', cents: 1800, sharedBy: ['Ana', 'Ben'] },
  ]);
});
