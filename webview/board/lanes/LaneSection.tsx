import { type ReactNode, useRef } from 'react';
import { STATE_NAMES } from '../../../src/ledger/model/vocabulary';
import type { Lane } from '../model/lanes';
import { useLayout } from '../model/layout';
import { isCollapsed } from '../model/state';
import { useBoard } from '../store/store';
import { GateOverlay } from './GateOverlay';
import { LaneHeader } from './LaneHeader';
import { useDropTarget } from './useDropTarget';

export function LaneSection({ lane, height, children }: { lane: Lane; height?: number; children?: ReactNode }) {
  const ref = useRef<HTMLElement>(null);
  const collapsible = useLayout() === 'stacked';
  const collapsed = useBoard((state) => isCollapsed(state, lane)) && collapsible;
  const { accepts, gate, hovered } = useDropTarget(ref, lane);
  return (
    <section
      ref={ref}
      className="lane"
      style={{ height }}
      aria-label={STATE_NAMES[lane]}
      data-column={lane}
      data-accepts={accepts}
    >
      <LaneHeader lane={lane} collapsible={collapsible} collapsed={collapsed} />
      {children}
      {gate && <GateOverlay gate={gate} hovered={hovered} />}
    </section>
  );
}
