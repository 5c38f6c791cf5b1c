import { IconButton } from '../../ui/IconButton';
import { TextField } from '../../ui/TextField';
import { focusCards, setPreferences, setQuery } from '../store/actions';
import { hasFilters } from '../model/query';
import { useBoard } from '../store/store';

export const SEARCH_ID = 'search';

export function Search() {
  const query = useBoard((state) => state.preferences.query);
  const filtersOpen = useBoard((state) => state.preferences.filtersOpen);

  return (
    <div className="search" role="search">
      <TextField
        id={SEARCH_ID}
        label="Search tickets"
        placeholder="Search (/)"
        icon="search"
        value={query.text}
        onChange={(text) => setQuery({ text })}
        keys={{
          Enter: focusCards,
          ArrowDown: focusCards,
          Escape: query.text === '' ? focusCards : () => setQuery({ text: '' }),
        }}
      >
        <IconButton
          icon={hasFilters(query) ? 'filter-filled' : 'filter'}
          label="Filters"
          aria-expanded={filtersOpen}
          onClick={() => setPreferences({ filtersOpen: !filtersOpen })}
        />
      </TextField>
    </div>
  );
}
