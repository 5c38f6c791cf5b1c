import { Cell } from '../../ui/Cell';
import { Icon } from '../../ui/Icon';
import { IconButton } from '../../ui/IconButton';
import { rowsOf } from '../store/rows';
import { useCanvas } from '../store/store';
import { AddButton, Panel } from './Panel';

const STATES = {
  in: { word: 'In', icon: 'check', tone: 'good', next: 'out' },
  out: { word: 'Out', icon: 'close', tone: 'neutral', next: 'hold' },
  hold: { word: 'Hold', icon: 'debug-pause', tone: 'warning', next: 'in' },
} as const;

const { change, remove, add } = rowsOf('scope');

export function Scope() {
  const scope = useCanvas(({ plan }) => plan.scope);
  const labels = scope.map(({ label }) => label.trim());
  return (
    <Panel id="scope" title="Scope" hint="What is out becomes a constraint. What is on hold stays an open item.">
      <ul className="rows">
        {scope.map(({ key, label, state }, index) => {
          const { word, icon, tone, next } = STATES[state];
          const isRepeat = labels[index] !== '' && labels.indexOf(labels[index]!) < index;
          return (
            <li key={key} className="row">
              <button
                className="toggle scope-state"
                aria-label={`${word}: ${label}`}
                title={`Make it ${next}`}
                onClick={() => change(key, { state: next })}
              >
                <Icon name={icon} tone={tone} />
                {word}
              </button>
              <Cell
                label={`Scope item ${index + 1}`}
                value={label}
                aria-invalid={isRepeat}
                onChange={(text) => change(key, { label: text })}
              />
              {isRepeat && <span className="hint">Already listed</span>}
              <IconButton icon="trash" label={`Delete scope item ${index + 1}`} onClick={() => remove(key)} />
            </li>
          );
        })}
      </ul>
      <AddButton onAdd={() => add({ label: '', state: 'in' })}>Add to scope</AddButton>
    </Panel>
  );
}
