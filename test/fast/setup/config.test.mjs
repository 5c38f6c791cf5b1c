import { expect, test } from 'vitest';
import { parseConfig } from '../../../src/ledger/config/config';

test.each([
  ['a limit in a comment', '# max_review_rounds: 1\ncircuit_breaker:\n  max_review_rounds: 5\n'],
  ['a blank line in the block', 'circuit_breaker:\n  max_total_attempts: 9\n\n  max_review_rounds: 5\n'],
  ['quotes and a comment', 'circuit_breaker:\n  max_review_rounds: "5" # agreed\n'],
  ['a key at column 0', 'max_review_rounds: 5\n'],
  ['both places', 'max_review_rounds: 1\ncircuit_breaker:\n  max_review_rounds: 5\n'],
  ['an inline block', 'circuit_breaker: { max_review_rounds: 5 }\n'],
  ['tabs and CRLF', 'circuit_breaker:\r\n\tmax_review_rounds: 5\r\n'],
  ['keys of other tools', 'scorecard:\n  min_done_sample: 20\nteam: pay\nmax_review_rounds: 5\n'],
])('a setting is read in spite of %s', (_, text) => {
  expect(parseConfig(text)).toMatchObject({ maxReviewRounds: 5, problems: [] });
});

test.each([
  ['circuit_breaker:\n  max_review_rounds: many\n', 2, { maxReviewRounds: 3 }],
  ['circuit_breaker:\n  max_review_rounds: -1\n', 2, { maxReviewRounds: 3 }],
  ['circuit_breaker:\n  max_reveiw_rounds: 5\n', 2, { maxReviewRounds: 3 }],
  ['circuit_breaker:\n  max_review_rounds:5\n', 1, { maxReviewRounds: 3 }],
  ['\ngit_strategy: trunk\n', 2, { gitStrategy: 'branch-per-ticket' }],
  ['git_auto_merge_on_approval: yes\n', 1, { autoMerge: false }],
  ['proof: requierd\n', 1, { proof: 'required' }],
  ['git_strategy: none\ngit_strategy: direct-to-main\n', 2, { gitStrategy: 'direct-to-main' }],
  ['proof:\n', 1, { proof: 'required' }],
  ['Proof: required\n', 1, { proof: 'advisory' }],
  ['trace_hygiene:\n  preset: clean\n  proof: required\n', 3, { proof: 'advisory' }],
  ['git-strategy: none\n', 1, { gitStrategy: 'branch-per-ticket' }],
  ['- a list\n', 1, { proof: 'advisory' }],
])('%j is reported at line %i, and a safe value stands in', (text, line, settings) => {
  expect(parseConfig(text)).toMatchObject({ ...settings, problems: [{ line, warning: true }] });
});
