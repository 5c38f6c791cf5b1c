import type { State } from '../../../src/ledger/model/vocabulary';
import { isReadOnly } from '../model/state';
import { clearMarks } from '../store/actions';
import { send, useBoard } from '../store/store';

const ACTIONS: { action: 'seal' | 'run'; label: string; states: State[] }[] = [
  { action: 'seal', label: 'Seal', states: ['draft'] },
  { action: 'run', label: 'Run Agents on', states: ['backlog', 'rejected', 'in-progress', 'in-review'] },
];

/** What can be done with the cards that are picked out. */
export function Selection() {
  const marked = useBoard((state) => state.marked);
  const readOnly = useBoard(isReadOnly);
  if (marked.length === 0) return null;
  return (
    <div className="selection" role="toolbar" aria-label="Selected tickets">
      <span aria-live="polite">{marked.length} selected</span>
      {ACTIONS.map(({ action, label, states }) => {
        const paths = marked.filter((path) => states.some((state) => path.startsWith(`.ct2/${state}/`)));
        const run = () => (send({ kind: 'several', action, paths }), clearMarks());
        return (
          paths.length > 0 && (
            <button key={action} className="button primary" disabled={readOnly} onClick={run}>
              {label} {paths.length}
            </button>
          )
        );
      })}
      <button className="link" onClick={clearMarks}>
        Clear
      </button>
    </div>
  );
}
