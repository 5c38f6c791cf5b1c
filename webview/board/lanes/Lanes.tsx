import { monitorForElements } from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter';
import { useEffect } from 'react';
import { type Lane, LANES } from '../model/lanes';
import { useLayout } from '../model/layout';
import { endDrag } from '../store/actions';
import { useBoard } from '../store/store';
import { CardList } from './CardList';
import { EmptyNote } from './EmptyNote';
import './Lanes.css';
import { LaneSection } from './LaneSection';
import { StackedList } from './StackedList';

const NO_CLIPBOARD_MENU = JSON.stringify({ preventDefaultContextMenuItems: true });

function Column({ lane }: { lane: Lane }) {
  const empty = useBoard((state) => state.shown[lane].length === 0);
  return <LaneSection lane={lane}>{empty ? <EmptyNote lane={lane} /> : <CardList lane={lane} />}</LaneSection>;
}

export function Lanes() {
  const anyEscalated = useBoard((state) => state.lanes.escalated.length > 0);
  const layout = useLayout();
  // Heard here because the dragged card may be gone by the time it is let go.
  useEffect(() => monitorForElements({ onDrop: endDrag }), []);

  return (
    <div className="lanes" data-vscode-context={NO_CLIPBOARD_MENU}>
      {layout === 'stacked' ? (
        <StackedList />
      ) : (
        LANES.map((lane) => (lane !== 'escalated' || anyEscalated) && <Column key={lane} lane={lane} />)
      )}
    </div>
  );
}
