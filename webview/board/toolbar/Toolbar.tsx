import type { BoardHeader } from '../../../src/extension/board/protocol';
import { Dropdown } from '../../ui/Dropdown';
import { send, useBoard } from '../store/store';
import { Filters } from './Filters';
import { Matches } from './Matches';
import { QuickAdd } from './QuickAdd';
import { Search } from './Search';
import './Toolbar.css';

export function Toolbar({ header }: { header: BoardHeader }) {
  const filtersOpen = useBoard((state) => state.preferences.filtersOpen);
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
      <QuickAdd />
      <Search />
      {filtersOpen && <Filters />}
      <Matches />
    </div>
  );
}
