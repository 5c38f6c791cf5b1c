import { countCards } from '../model/lanes';
import { EVERYTHING, narrows } from '../model/query';
import { isReadOnly } from '../model/state';
import { formatCount } from '../model/wording';
import { createTicket, setQuery } from '../store/actions';
import { useBoard } from '../store/store';
import { SEARCH_ID } from './Search';

function clear() {
  setQuery(EVERYTHING);
  // The button is about to go, and would take focus with it.
  document.getElementById(SEARCH_ID)?.focus();
}

export function Matches() {
  const narrowed = useBoard((state) => narrows(state.preferences.query));
  const shown = useBoard((state) => countCards(state.shown));
  const total = useBoard((state) => countCards(state.lanes));
  const mayAdd = useBoard((state) => state.preferences.query.text.trim() !== '' && !isReadOnly(state));
  if (!narrowed) return null;

  return (
    <p className="matches">
      <span aria-live="polite" aria-atomic>
        {formatCount(shown)} of {formatCount(total)} {total === 1 ? 'ticket' : 'tickets'}
      </span>
      <button className="link" onClick={clear}>
        Clear
      </button>
      {mayAdd && (
        <button className="link" title="Add a draft with this title (Shift+Enter)" onClick={createTicket}>
          Add as a Ticket
        </button>
      )}
    </p>
  );
}
