import { setQuery } from '../store/actions';
import { countCards } from '../model/lanes';
import { EVERYTHING, narrows } from '../model/query';
import { formatCount } from '../model/wording';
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
  if (!narrowed) return null;

  return (
    <p className="matches">
      <span aria-live="polite" aria-atomic>
        {formatCount(shown)} of {formatCount(total)} {total === 1 ? 'ticket' : 'tickets'}
      </span>
      <button className="link" onClick={clear}>
        Clear
      </button>
    </p>
  );
}
