import { expect, test } from 'vitest';
import { saveSetting } from '../../../src/ledger/setup/save-setting';
import { CONFIG, project } from '../../support/scratch-project.mjs';

test.each([
  ['git_strategy: none', 'git_strategy: none\ncircuit_breaker:\n  max_concurrent_worktrees: 3\n'],
  [
    'circuit_breaker:\n  max_concurrent_worktrees: 1 # few\n',
    'circuit_breaker:\n  max_concurrent_worktrees: 3 # few\n',
  ],
  [
    '# Ours\r\ncircuit_breaker:\r\n    max_review_rounds: 2\r\n',
    '# Ours\r\ncircuit_breaker:\r\n    max_concurrent_worktrees: 3\r\n    max_review_rounds: 2\r\n',
  ],
  [
    'circuit_breaker: {max_review_rounds: 2}\n',
    'circuit_breaker: {max_concurrent_worktrees: 3, max_review_rounds: 2}\n',
  ],
  ['circuit_breaker:\n', 'circuit_breaker:\n  max_concurrent_worktrees: 3\n'],
])('a setting is saved into %j, and the rest stays as it was typed', async (before, after) => {
  const p = await project();
  p.write(CONFIG, before);
  saveSetting(p.ledger, 'circuit_breaker.max_concurrent_worktrees', 3);
  expect([p.read(CONFIG), p.ledger.config.parallel]).toEqual([after, 3]);
});
