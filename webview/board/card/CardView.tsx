import { memo, type MouseEvent, useId, useRef } from 'react';
import type { Card } from '../../../src/features/board/card';
import { type Status, statusOf } from '../../../src/features/board/status';
import { capitalize, type Priority } from '../../../src/ledger/model/vocabulary';
import { cardContext } from '../../ui/cardContext';
import { Icon, type Tone } from '../../ui/Icon';
import { ProofBar } from '../../ui/ProofBar';
import { useNow } from '../../ui/useNow';
import { isReadOnly, moveUnderWay } from '../model/state';
import { describeCard } from '../model/wording';
import { markUpTo, openCard, select, toggleMark } from '../store/actions';
import { board, useBoard } from '../store/store';
import { CardActions } from './CardActions';
import './CardView.css';
import { onCardKeyDown, onCardKeyUp } from './keys';
import { useCardDrag } from './useCardDrag';

const PRIORITY_LOOKS: Partial<Record<Priority, { name: string; tone?: Tone }>> = {
  critical: { name: 'flame', tone: 'error' },
  high: { name: 'arrow-up', tone: 'warning' },
  low: { name: 'arrow-down' },
};

interface Props {
  card: Card;
  position: number;
  outOf: number;
  selected: boolean;
  /** Tab reaches one card in each list; arrows reach the rest. */
  tabStop: boolean;
}

/** One line of a narrow list, or a card in a column. The style sheet lays the same parts out for both. */
export const CardView = memo(function CardView({ card, position, outOf, selected, tabStop }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const before = useRef<Card>(undefined);
  const id = useId();
  const project = useBoard((state) => state.header?.project ?? '');
  const busy = useBoard((state) => moveUnderWay(state, card));
  const dragged = useBoard((state) => state.dragged?.path === card.path);
  const marked = useBoard((state) => state.marked.includes(card.path));
  const movable = !useBoard(isReadOnly) && !busy;
  const dropSide = useCardDrag(ref, card, movable);
  const now = useNow();
  const status: Status = busy
    ? { icon: 'loading', tone: 'neutral', text: `${busy}…`, isBadge: true }
    : statusOf(card, now);
  const priority = card.state === 'done' || card.broken ? undefined : PRIORITY_LOOKS[card.priority];
  const proof = card.proof ?? Array.from({ length: card.criteria.total }, () => 'open' as const);

  function onClick({ target, detail: clicks, ctrlKey, metaKey, shiftKey }: MouseEvent) {
    if ((target as Element).closest('button')) return;
    if (shiftKey) markUpTo(card, before.current);
    else if (ctrlKey || metaKey) toggleMark(card);
    // After a click on a move, its button is gone, and a second click would land on the card.
    else if (clicks < 2) openCard(card);
  }

  return (
    <div
      ref={ref}
      className="card"
      role="listitem"
      tabIndex={tabStop ? 0 : -1}
      aria-label={describeCard(card) + (marked ? ', selected' : '')}
      aria-describedby={id}
      aria-posinset={position}
      aria-setsize={outOf}
      aria-current={selected || undefined}
      aria-busy={busy ? true : undefined}
      data-ticket={card.id}
      data-state={card.state}
      data-status={status.isRoutine ? 'routine' : status.isBadge ? 'badge' : 'line'}
      data-broken={card.broken || undefined}
      data-dragged={dragged || undefined}
      data-marked={marked || undefined}
      data-drop={dropSide}
      data-vscode-context={cardContext(card, project)}
      onMouseDown={() => (before.current = board.get().selected)}
      onFocus={() => select(card)}
      onClick={onClick}
      onKeyDown={(event) => onCardKeyDown(event, card)}
      onKeyUp={onCardKeyUp}
    >
      <Icon name={marked ? 'check' : status.icon} tone={status.tone} />
      <span className="card-id truncate">{card.id}</span>
      <span className="card-title" title={card.title} dir="auto">
        {card.title}
      </span>
      <span className="card-facts">
        {card.labels?.slice(0, 3).map((label) => (
          <span key={label} className="card-label truncate">
            {label}
          </span>
        ))}
        {priority && (
          <span
            role="img"
            aria-label={`${capitalize(card.priority)} priority`}
            title={`${capitalize(card.priority)} priority`}
          >
            <Icon {...priority} />
          </span>
        )}
        {proof.length > 0 && !card.shallow && <ProofBar proof={proof} />}
      </span>
      <span id={id} className="card-status" title={[status.text, status.detail].filter(Boolean).join('\n')}>
        {status.text}
      </span>
      <CardActions card={card} movable={movable} tabIndex={selected ? 0 : -1} />
    </div>
  );
});
