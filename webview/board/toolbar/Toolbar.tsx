import type { BoardHeader } from '../../../src/extension/board/protocol';
import { Dropdown } from '../../ui/Dropdown';
import { useLayout } from '../model/layout';
import { send, useBoard } from '../store/store';
import { Filters } from './Filters';
import { Matches } from './Matches';
import { Search } from './Search';
import './Toolbar.css';

export function Toolbar({ header }: { header: BoardHeader }) {
  const filtersOpen = useBoard((state) => state.preferences.filtersOpen);
  const hasBacklog = useBoard((state) => state.lanes.backlog.length > 0);
  const isWide = useLayout() === 'wide';
  return (
    <div className="toolbar">
      {header.projects.length > 1 && (
        <Dropdown
          label="Project"
          choices={header.projects}
          chosen={header.project}
          onChoose={(key) => send({ kind: 'selectProject', key })}
        />
      )}
      <Search />
      {filtersOpen && <Filters />}
      <Matches />
      {isWide && header.readOnly === undefined && (
        <div className="run-buttons">
          {header.isRunning && (
            <button
              className="button"
              title="End the run. All work is kept"
              onClick={() => send({ kind: 'agents', action: 'stopAll' })}
            >
              Stop Agents
            </button>
          )}
          {hasBacklog && (
            <button
              className="button primary"
              title="Have agents build and review every sealed ticket"
              onClick={() => send({ kind: 'agents', action: 'runAll' })}
            >
              Run Agents
            </button>
          )}
        </div>
      )}
    </div>
  );
}
