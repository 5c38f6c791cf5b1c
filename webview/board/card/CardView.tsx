import { draggable } from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter';
import { memo, type MouseEvent, useEffect, useEffectEvent, useId, useRef } from 'react';
import type { CardContext } from '../../../src/extension/projects/card-context';
import { type Card, offersOf } from '../../../src/features/board/card';
import { isReadOnly, moveUnderWay } from '../model/state';
import { describeCard } from '../model/wording';
import { openCard, select, startDrag } from '../store/actions';
import { useBoard } from '../store/store';
import { Agents } from './Agents';
import { Blockers } from './Blockers';
import { CardActions } from './CardActions';
import './CardView.css';
import { Headline } from './Headline';
import { Proof } from './Proof';
import { Standing } from './Standing';
import { onCardKeyDown, onCardKeyUp } from './keys';

interface Props {
  card: Card;
  position: number;
  outOf: number;
  selected: boolean;
  /** Tab reaches one card in each lane; arrows reach the rest. */
  tabStop: boolean;
}

export const CardView = memo(function CardView({ card, position, outOf, selected, tabStop }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const id = useId();
  const project = useBoard((state) => state.header?.project ?? '');
  const busy = useBoard((state) => moveUnderWay(state, card));
  const dragged = useBoard((state) => state.dragged?.path === card.path);
  const movable = !useBoard(isReadOnly) && !busy;
  const buttonTabIndex = selected ? 0 : -1;

  const onDragStart = useEffectEvent(() => startDrag(card));
  useEffect(() => {
    if (movable && ref.current) return draggable({ element: ref.current, onDragStart: () => onDragStart() });
  }, [movable]);

  function onClick({ target, detail: clicks }: MouseEvent) {
    // After a click on a move, its button is gone, and a second click would land on the card.
    if (clicks < 2 && !(target as Element).closest('button')) openCard(card);
  }

  return (
    <div
      ref={ref}
      className="card"
      role="listitem"
      tabIndex={tabStop ? 0 : -1}
      aria-label={describeCard(card)}
      aria-describedby={`${id}headline ${id}details`}
      aria-posinset={position}
      aria-setsize={outOf}
      aria-current={selected || undefined}
      aria-busy={busy ? true : undefined}
      data-ticket={card.id}
      data-state={card.state}
      data-broken={card.broken || undefined}
      data-dragged={dragged || undefined}
      data-vscode-context={JSON.stringify(menuContext(card, project))}
      onFocus={() => select(card)}
      onClick={onClick}
      onKeyDown={(event) => onCardKeyDown(event, card)}
      onKeyUp={onCardKeyUp}
    >
      <Headline id={`${id}headline`} card={card} busy={busy} />
      <p className="card-title" title={card.title} dir="auto">
        {card.title}
      </p>
      <div id={`${id}details`} className="card-details">
        {card.proof && card.proof.length > 0 && <Proof proof={card.proof} />}
        {card.agents && <Agents agents={card.agents} />}
        <Standing card={card} tabIndex={buttonTabIndex} />
        {card.blockers.length > 0 && !card.agents && <Blockers card={card} tabIndex={buttonTabIndex} />}
      </div>
      <CardActions card={card} movable={movable} tabIndex={buttonTabIndex} />
    </div>
  );
});

const menuContext = (card: Card, project: string): CardContext => ({
  webviewSection: 'card',
  preventDefaultContextMenuItems: true,
  ct2Project: project,
  ct2Path: card.path,
  ct2State: card.state,
  ct2Offers: [...offersOf(card), card.landing && card.landing !== 'landed' ? 'unlanded' : ''].join(' '),
});
