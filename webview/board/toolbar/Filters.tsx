import { PRIORITIES } from '../../../src/ledger/model/vocabulary';
import { Toggle } from '../../ui/Toggle';
import { toggled } from '../model/preferences';
import { CONDITION_NAMES, CONDITIONS } from '../model/query';
import { capitalize } from '../model/wording';
import { setQuery } from '../store/actions';
import { useBoard } from '../store/store';

export function Filters() {
  const { priorities, conditions } = useBoard((state) => state.preferences.query);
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
    </div>
  );
}
