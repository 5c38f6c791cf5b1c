import { describeDoing } from '../../features/activity/wording';
import type { Card } from '../../features/board/card';
import { SIDE_NAMES, SIDES } from '../../ledger/model/vocabulary';
import { formatMinutes, minutesSince } from '../../system/time';

/** What a card shows on the board, as words. */
export function cardFacts({ broken, priority, criteria, round, lenses, clock, marks, agents = [] }: Card): string[] {
  if (broken) return [];
  const elapsed = clock && minutesSince(clock.since);
  const overdue = clock && elapsed !== undefined && elapsed >= clock.limitMinutes ? ', overdue' : '';
  return [
    priority,
    `${criteria.checked}/${criteria.total} ticked`,
    ...(round > 0 ? [`review ${round + 1}`] : []),
    ...(lenses ? SIDES.map((side) => `${SIDE_NAMES[side]} review ${lenses[side]}`) : []),
    ...(clock ? [`${formatMinutes(elapsed ?? 0)} of ${formatMinutes(clock.limitMinutes)}${overdue}`] : []),
    ...agents.map(({ role, step, cost }) => [describeDoing(role, step), cost].filter(Boolean).join(', ')),
    ...marks.map(({ label }) => label),
  ];
}
