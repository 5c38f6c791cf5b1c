import assert from 'node:assert/strict';
import { test } from 'node:test';
import { convert } from '../src/currency.js';

test('converts to the nearest cent', () => {
  assert.deepEqual(convert({ cents: 999, currency: 'CHF' }, { CHF: 1.07 }), { cents: 1069 });
});

test('names a currency that has no rate', () => {
  assert.throws(() => convert({ cents: 100, currency: 'NOK' }, {}), /NOK/);
});
