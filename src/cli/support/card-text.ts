import type { Card } from '../../features/board/card';
import { SIDES } from '../../ledger/model/vocabulary';
import { formatMinutes, minutesSince } from '../../system/time';

/** What a card shows on the board, as words. */
export function cardFacts({ broken, priority, criteria, round, lenses, clock, marks, agents = [] }: Card): string[] {
  if (broken) return [];
  const elapsed = clock && minutesSince(clock.since);
  const overdue = clock && elapsed !== undefined && elapsed >= clock.limitMinutes ? ', overdue' : '';
  return [
    priority,
    `${criteria.checked}/${criteria.total} ticked`,
    ...(round > 0 || lenses ? [`round ${round}`] : []),
    ...(lenses ? SIDES.map((side) => `${side} ${lenses[side]}`) : []),
    ...(clock ? [`${formatMinutes(elapsed ?? 0)} of ${formatMinutes(clock.limitMinutes)}${overdue}`] : []),
    ...agents.map(({ role, step, cost }) => [`${role}: ${step}`, cost].filter(Boolean).join(', ')),
    ...marks.map(({ label }) => label),
  ];
}
