import { IconButton } from '../../ui/IconButton';
import { TextField } from '../../ui/TextField';
import { countCards } from '../model/lanes';
import { hasFilters } from '../model/query';
import { createTicket, focusCards, setPreferences, typeText } from '../store/actions';
import { board, useBoard } from '../store/store';

export const SEARCH_ID = 'search';

/** Enter goes to the matches, and adds a ticket if there is none. */
function enter(): void {
  if (countCards(board.get().shown) > 0) focusCards();
  else createTicket();
}

export function Search() {
  const query = useBoard((state) => state.preferences.query);
  const filtersOpen = useBoard((state) => state.preferences.filtersOpen);
  const creating = useBoard((state) => state.creating !== undefined);
  const error = useBoard((state) => state.createError);

  return (
    <div className="search" role="search">
      <TextField
        id={SEARCH_ID}
        label="Search or add a ticket"
        placeholder="Search or add a ticket"
        icon={creating ? 'loading' : 'search'}
        value={query.text}
        invalid={error !== undefined}
        onChange={typeText}
        keys={{
          Enter: enter,
          'Shift+Enter': createTicket,
          ArrowDown: focusCards,
          Escape: query.text === '' ? focusCards : () => typeText(''),
        }}
      >
        <IconButton
          icon={hasFilters(query) ? 'filter-filled' : 'filter'}
          label="Filters"
          aria-expanded={filtersOpen}
          onClick={() => setPreferences({ filtersOpen: !filtersOpen })}
        />
      </TextField>
      {error !== undefined && (
        <p className="quick-add-error" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}
