import { STATE_NAMES } from '../../../src/ledger/model/vocabulary';
import { Icon } from '../../ui/Icon';
import type { Lane } from '../model/lanes';
import { toggled } from '../model/preferences';
import { narrows } from '../model/query';
import { formatCount } from '../model/wording';
import { setPreferences } from '../store/actions';
import { board, useBoard } from '../store/store';
import './LaneHeader.css';

interface Props {
  lane: Lane;
  collapsible: boolean;
  collapsed: boolean;
}

export function LaneHeader({ lane, collapsible, collapsed }: Props) {
  const total = useBoard((state) => state.lanes[lane].length);
  const shown = useBoard((state) => state.shown[lane].length);
  const narrowed = useBoard((state) => narrows(state.preferences.query));
  const loading = useBoard((state) => lane === 'done' && state.header?.loading);
  const toggle = () => setPreferences({ collapsed: toggled(board.get().preferences.collapsed, lane) });

  const content = (
    <>
      <span className="lane-name truncate">{STATE_NAMES[lane]}</span>
      {lane === 'escalated' && <Icon name="warning" tone="warning" />}
      {loading && <Icon name="loading" />}
      <span className="lane-count">
        {narrowed && total > 0 && `${formatCount(shown)} of `}
        {formatCount(total)}
      </span>
    </>
  );

  return (
    <h2>
      {collapsible ? (
        <button className="lane-header" aria-expanded={!collapsed} onClick={toggle}>
          <Icon name={collapsed ? 'chevron-right' : 'chevron-down'} />
          {content}
        </button>
      ) : (
        <span className="lane-header">{content}</span>
      )}
    </h2>
  );
}
