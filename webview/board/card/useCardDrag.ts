import { draggable, dropTargetForElements } from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter';
import { type RefObject, useEffect, useEffectEvent, useState } from 'react';
import type { Card } from '../../../src/features/board/card';
import { laneOf } from '../model/lanes';
import { reorder, startDrag } from '../store/actions';
import { board } from '../store/store';

type Side = 'before' | 'after';

/** Makes a card draggable and, in the backlog, a place to drop another. Returns the side that a drop would take. */
export function useCardDrag(ref: RefObject<HTMLElement | null>, card: Card, movable: boolean): Side | undefined {
  const [side, setSide] = useState<Side>();
  const onDragStart = useEffectEvent(() => startDrag(card));
  const dropHere = useEffectEvent((dragged: Card, at: Side) => reorder(dragged, at, card));
  const isQueued = laneOf(card) === 'backlog';

  useEffect(() => {
    if (movable && ref.current) return draggable({ element: ref.current, onDragStart: () => onDragStart() });
  }, [ref, movable]);

  useEffect(() => {
    const element = ref.current;
    if (!element || !isQueued) return;
    const sideAt = (y: number): Side => {
      const { top, height } = element.getBoundingClientRect();
      return y < top + height / 2 ? 'before' : 'after';
    };
    const queued = () => [board.get().dragged].find((dragged) => dragged && laneOf(dragged) === 'backlog');
    return dropTargetForElements({
      element,
      canDrop: ({ source }) => source.element !== element && queued() !== undefined,
      onDrag: ({ location }) => setSide(sideAt(location.current.input.clientY)),
      onDragLeave: () => setSide(undefined),
      onDrop({ location }) {
        setSide(undefined);
        const dragged = queued();
        if (dragged) dropHere(dragged, sideAt(location.current.input.clientY));
      },
    });
  }, [ref, isQueued]);
  return side;
}
