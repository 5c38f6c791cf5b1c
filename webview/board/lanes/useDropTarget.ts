import { dropTargetForElements } from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter';
import { type RefObject, useEffect, useState } from 'react';
import { moveCard } from '../store/actions';
import { type DropGate, gateFor } from '../model/gate';
import { type Lane, laneOf } from '../model/lanes';
import { slotHolder } from '../model/state';
import { board, useBoard } from '../store/store';

interface DropTarget {
  /** Absent when nothing is being dragged. */
  accepts?: 'yes' | 'no';
  /** Absent also on the card's own lane, where letting go just calls the drag off. */
  gate?: DropGate;
  hovered: boolean;
}

export function useDropTarget(ref: RefObject<HTMLElement | null>, lane: Lane): DropTarget {
  const dragged = useBoard((state) => state.dragged);
  const holder = useBoard((state) => state.dragged && slotHolder(state));
  const [hovered, setHovered] = useState(false);

  useEffect(() => {
    if (!ref.current || lane === 'escalated') return;
    // A column that would refuse still takes the drop, so that the user gets the whole answer.
    return dropTargetForElements({
      element: ref.current,
      onDragEnter: () => setHovered(true),
      onDragLeave: () => setHovered(false),
      onDrop() {
        setHovered(false);
        const card = board.get().dragged;
        if (card && laneOf(card) !== lane) moveCard(card, lane);
      },
    });
  }, [ref, lane]);

  if (!dragged) return { hovered };
  const gate = lane === 'escalated' || lane === laneOf(dragged) ? undefined : gateFor(dragged, lane, holder);
  return { accepts: gate?.accepts ? 'yes' : 'no', gate, hovered };
}
