import {
  type Column,
  columnOf,
  COLUMNS,
  MOVES,
  movesFrom,
  moveTo,
  nextMove,
  whyNoMove,
} from '../../../src/core/tickets/move-table';
import { blockersFor, type Card } from '../../../src/features/board/card';
import { inPlainWords } from '../../../src/ledger/model/plain-words';

/** What a column would say to a card. It is a preview: the host judges the move itself. */
export type DropGate =
  { accepts: true; move: string } | { accepts: false; move?: string; reason: string; more: number };

export function gateFor(card: Card, column: Column, slotHolder: Card | undefined): DropGate {
  const move = moveTo(card.state, column);
  if (!move) return { accepts: false, reason: whyNoMove(card.state, column), more: 0 };
  const { label } = MOVES[move];
  const [blocker, ...others] = blockersFor(card, move);
  return blocker
    ? { accepts: false, move: label, reason: inPlainWords(blocker.message), more: others.length }
    : { accepts: true, move: move === 'pickup' && slotHolder ? `Set ${slotHolder.id} aside and start` : label };
}

/** The column that a card's next move is asked for on. */
export function columnAhead(card: Card): Column | undefined {
  const move = nextMove(card.state);
  return move && MOVES[move].column;
}

/** The earlier column that a move leads back to. The escalated strip counts as later than any. */
export function columnBehind(card: Card): Column | undefined {
  const own = columnOf(card.state);
  const earlier: readonly Column[] = own ? COLUMNS.slice(0, COLUMNS.indexOf(own)) : COLUMNS;
  return movesFrom(card.state)
    .slice(1)
    .map((move) => MOVES[move].column)
    .find((column) => earlier.includes(column));
}
