import { useMemo } from 'react';
import { capitalize, PRIORITIES } from '../../../src/ledger/model/vocabulary';
import { Toggle } from '../../ui/Toggle';
import { toggled } from '../model/preferences';
import { CONDITION_NAMES, CONDITIONS } from '../model/query';
import { setQuery } from '../store/actions';
import { useBoard } from '../store/store';

/** A search finds any of the others. */
const MOST_LABELS = 40;

export function Filters() {
  const { priorities, conditions, labels } = useBoard((state) => state.preferences.query);
  const lanes = useBoard((state) => state.lanes);
  const inUse = useMemo(
    () => [...new Set(Object.values(lanes).flatMap((cards) => cards.flatMap((card) => card.labels ?? [])))].sort(),
    [lanes],
  );
  return (
    <div className="filters">
      <div role="group" aria-label="Priority">
        {PRIORITIES.map((priority) => (
          <Toggle
            key={priority}
            pressed={priorities.includes(priority)}
            onToggle={() => setQuery({ priorities: toggled(priorities, priority) })}
          >
            {capitalize(priority)}
          </Toggle>
        ))}
      </div>
      <div role="group" aria-label="Condition">
        {CONDITION_NAMES.map((condition) => (
          <Toggle
            key={condition}
            title={CONDITIONS[condition].hint}
            pressed={conditions.includes(condition)}
            onToggle={() => setQuery({ conditions: toggled(conditions, condition) })}
          >
            {CONDITIONS[condition].label}
          </Toggle>
        ))}
      </div>
      <div role="group" aria-label="Label">
        {[...new Set([...labels, ...inUse.slice(0, MOST_LABELS)])].sort().map((label) => (
          <Toggle
            key={label}
            pressed={labels.includes(label)}
            onToggle={() => setQuery({ labels: toggled(labels, label) })}
          >
            {label}
          </Toggle>
        ))}
      </div>
    </div>
  );
}
