import { memo } from 'react';
import { ownerOf, type PlannedCriterion } from '../../../src/features/canvas/plan';
import { Cell, SelectCell } from '../../ui/Cell';
import { IconButton } from '../../ui/IconButton';
import { Toggle } from '../../ui/Toggle';
import { rowsOf } from '../store/rows';
import { canvas, useCanvas } from '../store/store';
import { AddButton, Panel } from './Panel';

const { change, remove, add } = rowsOf('criteria');

interface RowProps {
  criterion: PlannedCriterion;
  number: number;
  /** The tickets' keys, one a line. As text it compares equal, so typing in a ticket renders no criterion. */
  ticketKeys: string;
}

const Row = memo(function Row({ criterion, number, ticketKeys }: RowProps) {
  const { key, text, accepted, flagged, check } = criterion;
  const tickets = ticketKeys.split('\n');
  return (
    <li className="criterion" data-criterion={number} data-dropped={!accepted || undefined}>
      <input
        type="checkbox"
        aria-label={`Keep criterion ${number}`}
        checked={accepted}
        onChange={() => change(key, { accepted: !accepted })}
      />
      <div className="row">
        <Cell
          label={`Criterion ${number}`}
          placeholder="What can be checked"
          value={text}
          onChange={(value) => change(key, { text: value })}
        />
        <Toggle title="Too vague to verify" pressed={flagged} onToggle={() => change(key, { flagged: !flagged })}>
          {flagged ? 'Vague' : 'Vague?'}
        </Toggle>
        <IconButton icon="trash" label={`Delete criterion ${number}`} onClick={() => remove(key)} />
      </div>
      <div className="row">
        <Cell
          label={`Check of criterion ${number}`}
          placeholder="A command that proves it"
          className="code"
          value={check}
          onChange={(value) => change(key, { check: value })}
        />
        {tickets.length > 1 && (
          <span className="narrow">
            <SelectCell
              label={`Ticket of criterion ${number}`}
              value={ownerOf(canvas.get().plan, criterion) ?? ''}
              onChange={(ticket) => change(key, { ticket })}
            >
              {tickets.map((ticket, index) => (
                <option key={ticket} value={ticket}>
                  Ticket {index + 1}
                </option>
              ))}
            </SelectCell>
          </span>
        )}
      </div>
    </li>
  );
});

export function Criteria() {
  const criteria = useCanvas(({ plan }) => plan.criteria);
  const ticketKeys = useCanvas(({ plan }) => plan.tickets.map(({ key }) => key).join('\n'));
  const addCriterion = () =>
    add({ text: '', accepted: true, flagged: false, check: '', ticket: criteria.at(-1)?.ticket ?? '' });
  return (
    <Panel
      id="criteria"
      title="Acceptance criteria"
      hint="Untick one to drop it. Without a check, it rests on the reviews."
    >
      <ul className="rows">
        {criteria.map((criterion, index) => (
          <Row key={criterion.key} criterion={criterion} number={index + 1} ticketKeys={ticketKeys} />
        ))}
      </ul>
      <AddButton onAdd={addCriterion}>Add criterion</AddButton>
    </Panel>
  );
}
