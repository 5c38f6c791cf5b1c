import assert from 'node:assert/strict';
import { test } from 'node:test';
import { split } from '../src/split.js';

test('gives equal shares when the amount divides', () => {
  assert.deepEqual(Object.fromEntries(split(900, ['Ana', 'Ben', 'Cy'])), { Ana: 300, Ben: 300, Cy: 300 });
});

test('loses no cent when it does not', () => {
  assert.deepEqual(Object.fromEntries(split(1000, ['Ana', 'Ben', 'Cy'])), { Ana: 334, Ben: 333, Cy: 333 });
});
