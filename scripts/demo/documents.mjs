// What a planner, an engineer and a reviewer would write, made from the data in tickets.mjs.

const now = () => new Date().toISOString().replace(/\.\d+/, '');
const bullets = (items, indent = '') => items.map((item) => `${indent}- ${item}`).join('\n');
const sections = (texts) =>
  Object.entries(texts)
    .filter(([, text]) => text !== undefined)
    .map(([title, text]) => `\n## ${title}\n${text && `${text}\n`}`)
    .join('');

export function ticketFile({ id, title, priority, dependsOn, files, requirements, constraints, context, criteria }) {
  const bindings = criteria.flatMap(({ check }, index) => (check ? [`AC${index + 1}: \`${check}\``] : []));
  return `---
id: "${id}"
title: "${title}"
status: draft
priority: ${priority}
created: ${now()}
updated: ${now()}
sealed: null
branch: null
pr: null
review-round: 0
duration-bounce-count: 0
total-attempts: 0
plan-exempt: null
estimated-scope: small
${dependsOn ? `depends-on:\n${bullets(dependsOn, '  ')}\n` : ''}touched-files:
${bullets(files, '  ')}
review-status:
  lens-claude:
    status: pending
    sidecar: null
  lens-codex:
    status: pending
    sidecar: null
verdict: pending
---
${sections({
  Requirements: bullets(requirements),
  Constraints: bullets(constraints),
  Context: context,
  'Acceptance Criteria': bullets(criteria.map(({ text }) => `[ ] ${text}`)),
  Verification: bindings.length > 0 ? bullets(bindings) : undefined,
})}`;
}

export function planFile({ id, rounds }, number) {
  const { plan, resolutions } = rounds[number];
  const rework = sections({ 'Rework Resolutions': resolutions && bullets(resolutions) });
  return `# ${id}, round ${number}\nLessons consulted: none\n\n${plan}\n${rework}`;
}

/** A review with a `blocker` rejects, and fails the criterion that the blocker names. */
export function reviewFile({ id, slug, criteria, rounds }, number, side) {
  const { summary, blocker } = rounds[number].reviews[side];
  const grades = criteria.map(
    ({ text }, index) => `AC${index + 1}: ${blocker?.ac === index + 1 ? 'fail' : 'pass'} — ${text}`,
  );
  return `---
ticket: ${id}-${slug}
reviewer: ct2-lens-${side}
round: ${number}
verdict: ${blocker ? 'rejected' : 'approved'}
timestamp: ${now()}
---
${sections({
  Summary: summary,
  'Acceptance Criteria Check': bullets(grades),
  'Issues Found': blocker
    ? `### [BLOCKING] ${blocker.title}\nfile: ${blocker.file}\nline: ${blocker.line}\n\n${blocker.detail}`
    : 'None.',
  Recommendation: blocker?.fix ?? 'Merge it.',
})}`;
}
