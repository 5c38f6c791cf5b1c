/** Tickets and reviews as the protocol spells them, written without the code under test. */

export const CRITERIA = ['An upload that fails once is sent again.', 'The third failure is shown to the user.'];

/** A draft that can be sealed. `checks` are `[criterion number, command]` pairs, and `fields` extra frontmatter lines. */
export const draftText = ({
  id = '001',
  title = 'Retry uploads',
  priority = 'medium',
  fields = [],
  checks = [],
  touched = 'src/',
} = {}) =>
  `---
id: "${id}"
title: "${title}"
status: draft
priority: ${priority}
created: 2020-04-07T08:15:00Z
updated: 2020-04-07T08:15:00Z
sealed: null
branch: null
pr: null
review-round: 0
duration-bounce-count: 0
total-attempts: 0
plan-exempt: null
touched-files:
  - ${touched}
review-status:
  lens-claude:
    status: pending
    sidecar: null
  lens-codex:
    status: pending
    sidecar: null
${[...fields, 'verdict: pending'].join('\n')}
---

## Requirements
- Retry an upload that fails with a network error.

## Constraints
- Give up after three attempts.

## Context
Uploads from trains fail about one time in ten.

## Acceptance Criteria
${CRITERIA.map((text) => `- [ ] ${text}\n`).join('')}${verificationText(checks)}`;

const verificationText = (checks) =>
  checks.length > 0
    ? `\n## Verification\n${checks.map(([ac, command]) => `- AC${ac}: \`${command}\`\n`).join('')}`
    : '';

export const reviewText = (side, verdict, { id = '001', round = 0, fields = [], findings = 'None.' } = {}) =>
  `---
ticket: ${id}
reviewer: ct2-lens-${side}
round: ${round}
verdict: ${verdict}
${[...fields, 'timestamp: 2020-04-08T10:30:00Z'].join('\n')}
---

## Summary
I read the change and ran it.

## Acceptance Criteria Check
- AC1: pass
- AC2: pass

## Issues Found
${findings}

## Recommendation
As the verdict says.
`;

/** The number of the last line that holds `part`. */
export const lineOf = (text, part) => text.split('\n').findLastIndex((line) => line.includes(part)) + 1;

/** Like `replace`, but literal, and a miss is an error: a test must not pass on text that it failed to change. */
export function swap(text, from, to) {
  const changed = text.replace(from, () => to);
  if (changed === text) throw new Error(`Replacing ${from} changed nothing.`);
  return changed;
}
