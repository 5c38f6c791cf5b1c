import { monitorForElements } from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter';
import { useEffect } from 'react';
import { endDrag } from '../store/actions';
import { LANES } from '../model/lanes';
import { useBoard } from '../store/store';
import './Lanes.css';
import { LaneSection } from './LaneSection';

const NO_CLIPBOARD_MENU = JSON.stringify({ preventDefaultContextMenuItems: true });

export function Lanes() {
  const anyEscalated = useBoard((state) => state.lanes.escalated.length > 0);
  // Heard here because the dragged card may be gone by the time it is let go.
  useEffect(() => monitorForElements({ onDrop: endDrag }), []);

  return (
    <div className="lanes" data-vscode-context={NO_CLIPBOARD_MENU}>
      {LANES.map((lane) => (lane !== 'escalated' || anyEscalated) && <LaneSection key={lane} lane={lane} />)}
    </div>
  );
}
