import { Cell } from '../../ui/Cell';
import { IconButton } from '../../ui/IconButton';
import { rowsOf } from '../store/rows';
import { useCanvas } from '../store/store';
import { AddButton, Panel } from './Panel';

const { change, remove, add } = rowsOf('constraints');

export function Constraints() {
  const constraints = useCanvas(({ plan }) => plan.constraints);
  return (
    <Panel id="constraints" title="Constraints" hint="They hold for every ticket. Breaking one means rejection.">
      <ul className="rows">
        {constraints.map(({ key, label, text }, index) => (
          <li key={key} className="row">
            <Cell
              label={`Label of constraint ${index + 1}`}
              placeholder="Label"
              className="narrow"
              value={label}
              onChange={(value) => change(key, { label: value })}
            />
            <Cell
              label={`Constraint ${index + 1}`}
              placeholder="What the work must not do"
              value={text}
              onChange={(value) => change(key, { text: value })}
            />
            <IconButton icon="trash" label={`Delete constraint ${index + 1}`} onClick={() => remove(key)} />
          </li>
        ))}
      </ul>
      <AddButton onAdd={() => add({ label: '', text: '' })}>Add constraint</AddButton>
    </Panel>
  );
}
