import { useRef } from 'react';
import { useLayout } from '../model/layout';
import type { Lane } from '../model/lanes';
import { STATE_NAMES } from '../model/wording';
import { useBoard } from '../store/store';
import { CardList } from './CardList';
import { GateOverlay } from './GateOverlay';
import { LaneHeader } from './LaneHeader';
import { EmptyNote, SlotNote } from './notes';
import { useDropTarget } from './useDropTarget';

export function LaneSection({ lane }: { lane: Lane }) {
  const ref = useRef<HTMLElement>(null);
  const collapsible = useLayout() === 'stacked';
  const collapsed = useBoard((state) => state.preferences.collapsed.includes(lane)) && collapsible;
  const empty = useBoard((state) => state.shown[lane].length === 0);
  const { accepts, gate, hovered } = useDropTarget(ref, lane);

  return (
    <section ref={ref} className="lane" aria-label={STATE_NAMES[lane]} data-column={lane} data-accepts={accepts}>
      <LaneHeader lane={lane} collapsible={collapsible} collapsed={collapsed} />
      {!collapsed && !empty && lane === 'backlog' && <SlotNote />}
      {!collapsed && (empty ? <EmptyNote lane={lane} /> : <CardList lane={lane} />)}
      {gate && <GateOverlay gate={gate} hovered={hovered} />}
    </section>
  );
}
