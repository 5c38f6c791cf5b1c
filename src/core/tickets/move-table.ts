import type { State } from '../../ledger/model/vocabulary';
import { STATE_NAMES } from '../../ledger/model/vocabulary';

export const COLUMNS = ['draft', 'backlog', 'in-progress', 'in-review', 'done'] as const;
export type Column = (typeof COLUMNS)[number];

interface MoveRule {
  label: string;
  from: readonly State[];
  /** The column that a card is dropped on to ask for this move. */
  column: Column;
}

/** Every move that a person can ask for. A state's first row is its next move. */
export const MOVES = {
  seal: { label: 'Seal', from: ['draft'], column: 'backlog' },
  pickup: { label: 'Start', from: ['backlog', 'rejected'], column: 'in-progress' },
  submit: { label: 'Submit', from: ['in-progress'], column: 'in-review' },
  review: { label: 'Review', from: ['in-review'], column: 'done' },
  resume: { label: 'Resume', from: ['escalated'], column: 'in-progress' },
  'put-back': { label: 'Move to Backlog', from: ['in-progress'], column: 'backlog' },
  'send-back': { label: 'Request Changes', from: ['in-review'], column: 'backlog' },
  revise: { label: 'Return to Draft', from: ['backlog', 'rejected', 'escalated'], column: 'draft' },
} as const satisfies Record<string, MoveRule>;

export type Move = keyof typeof MOVES;
export const MOVE_NAMES = Object.keys(MOVES) as Move[];

export const movesFrom = (state: State): Move[] =>
  MOVE_NAMES.filter((move) => (MOVES[move] as MoveRule).from.includes(state));

export const nextMove = (state: State): Move | undefined => movesFrom(state)[0];

export const moveTo = (state: State, column: Column): Move | undefined =>
  movesFrom(state).find((move) => MOVES[move].column === column);

/** Rework sits on top of the backlog. Escalated tickets have a strip of their own. */
export const columnOf = (state: State): Column | undefined =>
  state === 'escalated' ? undefined : state === 'rejected' ? 'backlog' : state;

/** Says why no move leads from a state to a column. */
export function whyNoMove(state: State, column: Column): string {
  const next = nextMove(state);
  if (!next) return 'A done ticket stays done. Create a follow-up ticket instead.';
  if (column === 'done') return 'Only two approving reviews put a ticket in done.';
  return `A ticket cannot go from ${STATE_NAMES[state]} to ${STATE_NAMES[column]}. Its next step is "${MOVES[next].label}".`;
}

const SETTLED_BY_SUBMITTING = ['acceptance_criteria_checked', 'plan_evidence', 'rework_resolutions', 'work_committed'];

/** False of what a person's submit sees to by itself: ticks, the plan, and the commit. */
export const needsPerson = ({ code }: { code: string }): boolean => !SETTLED_BY_SUBMITTING.includes(code);
