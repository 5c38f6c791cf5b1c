/** New criteria replace the old ones, and no check may go with those unnoticed. */

import { Refusal } from '../../ledger/model/problem';
import { oneLine } from '../../system/terminal-text';
import type { FormCriterion } from './form';

const quoted = (checks: string[]): string => checks.map((check) => `"${check}"`).join(', ');

/** A criterion with no check takes those of the one with its text or, if the count is the same, in its place. */
export function keepChecks(
  old: FormCriterion[],
  given: FormCriterion[],
): { criteria: FormCriterion[]; notes: string[] } {
  const notes: string[] = [];
  const namesakes = given.map(({ text }) => old.find((each) => each.text === oneLine(text)));
  const criteria = given.map((criterion, at) => {
    if (criterion.checks.length > 0) return criterion;
    const reworded = old.length === given.length && !namesakes.includes(old[at]) ? old[at] : undefined;
    const checks = (namesakes[at] ?? reworded)?.checks ?? [];
    if (!namesakes[at] && checks.length > 0)
      notes.push(`Criterion ${at + 1} has new words, and is still checked by ${quoted(checks)}.`);
    return { ...criterion, checks };
  });
  const kept = new Set(criteria.flatMap(({ checks }) => checks.map((check) => check.trim())));
  const lost = [...new Set(old.flatMap(({ checks }) => checks))].filter((check) => !kept.has(check));
  if (lost.length === 0) return { criteria, notes };
  // Whoever gives checks is replacing them on purpose.
  if (given.some(({ checks }) => checks.length > 0))
    return { criteria, notes: [...notes, `No criterion is checked by ${quoted(lost)} any more.`] };
  throw new Refusal(
    'usage',
    `That would lose ${quoted(lost)}, so nothing was changed. Give each check with --check after its --criterion, or add --add to keep the old criteria. To do without a check, take it out of the ticket's file.`,
  );
}
