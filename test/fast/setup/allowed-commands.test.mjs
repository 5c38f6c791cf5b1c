import { expect, test } from 'vitest';
import { rulePath } from '../../../src/agents/claude';
import { isAllowedCommand } from '../../../src/runtime/allowed-commands';

const ALLOWED = ['pytest -k "retry"', 'npm test', 'npm run lint', 'make check', 'a && b'];

test.each([
  ['pytest -k "retry"', true],
  ['pytest -k "retry" -x', true],
  ['npm run test -- src/a.js 2>&1 | tail -20', true],
  ['cd /work && npm run lint && npm test', true],
  ['a && b', true],
  ['npm run lint:publish', false],
  ['npm test; rm -r src', false],
  ['npm test && rm -r src', false],
  ['npm test\nrm -r src', false],
  ['npm test "$(rm -r src)"', false],
  ['npm test > ~/.profile', false],
  ['cd / && npm test', false],
  ['make check install', false],
])('%j is allowed: %s', (command, isAllowed) => {
  expect(isAllowedCommand(command, ALLOWED, '/work')).toBe(isAllowed);
});

test("a Windows path is written as Claude Code's rules take it", () => {
  expect(['C:\\Users\\me\\.ct2', '/home/me'].map(rulePath)).toEqual(['//c/Users/me/.ct2', '//home/me']);
});
