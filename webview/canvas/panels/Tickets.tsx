import { memo } from 'react';
import { keptCriteria, ownerOf, type PlannedTicket } from '../../../src/features/canvas/plan';
import { Cell } from '../../ui/Cell';
import { Icon } from '../../ui/Icon';
import { IconButton } from '../../ui/IconButton';
import { rowsOf } from '../store/rows';
import { canvas, edit, offerUndo, useCanvas } from '../store/store';
import { AddButton, jumpTo, Panel } from './Panel';

const { change, add } = rowsOf('tickets');

/** Its criteria go with it, and whatever waited for it no longer does. */
function remove(key: string): void {
  const { plan } = canvas.get();
  const at = plan.tickets.findIndex((ticket) => ticket.key === key);
  const [gone, own] = [plan.tickets[at]!, plan.criteria.filter((criterion) => ownerOf(plan, criterion) === key)];
  const waiting = plan.tickets.filter(({ dependsOn }) => dependsOn.includes(key)).map((ticket) => ticket.key);
  edit(({ tickets, criteria }) => ({
    tickets: tickets
      .toSpliced(at, 1)
      .map((ticket) => ({ ...ticket, dependsOn: ticket.dependsOn.filter((each) => each !== key) })),
    criteria: criteria.filter((criterion) => !own.includes(criterion)),
  }));
  offerUndo({
    notice: `"${gone.title || 'The ticket'}" is deleted, with ${own.length} ${own.length === 1 ? 'criterion' : 'criteria'}.`,
    restore: ({ tickets, criteria }) => ({
      tickets: tickets
        .map((ticket) => (waiting.includes(ticket.key) ? { ...ticket, dependsOn: [...ticket.dependsOn, key] } : ticket))
        .toSpliced(at, 0, gone),
      criteria: own.reduce(
        (all, criterion) => all.toSpliced(plan.criteria.indexOf(criterion), 0, { ...criterion, ticket: key }),
        criteria,
      ),
    }),
  });
}

function Undo() {
  const deleted = useCanvas((state) => state.deleted);
  if (!deleted) return null;
  return (
    <p className="editing" role="status">
      {deleted.notice}{' '}
      <button className="link" onClick={() => (edit(deleted.restore), offerUndo(undefined))}>
        Undo
      </button>
    </p>
  );
}

interface ListProps {
  noun: string;
  ticket: number;
  items: string[];
  placeholder: string;
  className?: string;
  onChange: (items: string[]) => void;
}

function TextList({ noun, ticket, items, onChange, ...cell }: ListProps) {
  return (
    <>
      <ul className="rows">
        {items.map((item, index) => (
          <li key={index} className="row">
            <Cell
              label={`Ticket ${ticket}, ${noun} ${index + 1}`}
              value={item}
              onChange={(text) => onChange(items.with(index, text))}
              {...cell}
            />
            <IconButton
              icon="close"
              label={`Delete ${noun} ${index + 1} of ticket ${ticket}`}
              onClick={() => onChange(items.toSpliced(index, 1))}
            />
          </li>
        ))}
      </ul>
      <AddButton onAdd={() => onChange([...items, ''])}>{`Add ${noun}`}</AddButton>
    </>
  );
}

const MOST_SHOWN = 6;

function DropGate({ ticketKey }: { ticketKey: string }) {
  const faults = useCanvas(({ gates, view }) => (view?.stage === 'open' ? gates?.[ticketKey] : undefined));
  if (!faults) return null;
  return (
    <ul className="gate notes" aria-label="Seal gate">
      {faults.slice(0, MOST_SHOWN).map((fault) => (
        <li key={fault}>
          <Icon name="circle-slash" tone="warning" />
          {fault}
        </li>
      ))}
      {faults.length > MOST_SHOWN && <li>and {faults.length - MOST_SHOWN} more</li>}
      {faults.length === 0 && (
        <li>
          <Icon name="pass" tone="good" />
          Ready to seal
        </li>
      )}
    </ul>
  );
}

const Proposal = memo(function Proposal({ ticket, number }: { ticket: PlannedTicket; number: number }) {
  const { key, title, size, items, files } = ticket;
  const criteria = useCanvas(
    ({ plan }) => keptCriteria(plan).filter((criterion) => ownerOf(plan, criterion) === key).length,
  );
  return (
    <li className="proposal" data-proposal={number}>
      <div className="row">
        <span className="hint">{number}</span>
        <Cell
          label={`Ticket ${number}, title`}
          placeholder="Title"
          value={title}
          onChange={(text) => change(key, { title: text })}
        />
        <Cell
          label={`Ticket ${number}, size`}
          placeholder="Size"
          className="narrow"
          list="sizes"
          value={size}
          onChange={(text) => change(key, { size: text })}
        />
        <IconButton icon="trash" label={`Delete ticket ${number}`} onClick={() => remove(key)} />
      </div>
      <h3>Requirements</h3>
      <TextList
        noun="requirement"
        ticket={number}
        placeholder="What must be true"
        items={items}
        onChange={(all) => change(key, { items: all })}
      />
      <h3>Files</h3>
      <TextList
        noun="file"
        ticket={number}
        placeholder="src/"
        className="code"
        items={files}
        onChange={(all) => change(key, { files: all })}
      />
      <button className="link add editing" onClick={() => jumpTo('criteria')}>
        <Icon name="checklist" />
        {criteria} {criteria === 1 ? 'criterion' : 'criteria'}
      </button>
      <DropGate ticketKey={key} />
    </li>
  );
});

export function Tickets() {
  const tickets = useCanvas(({ plan }) => plan.tickets);
  const addTicket = () => add({ title: '', size: 'small', items: [''], files: [''], dependsOn: [] });
  return (
    <Panel id="tickets" title="Ticket split" hint="One card is one ticket, and one pull request.">
      <datalist id="sizes">
        {['small', 'medium', 'large'].map((size) => (
          <option key={size} value={size} />
        ))}
      </datalist>
      <Undo />
      <ul className="proposals">
        {tickets.map((ticket, index) => (
          <Proposal key={ticket.key} ticket={ticket} number={index + 1} />
        ))}
      </ul>
      <AddButton onAdd={addTicket}>Add ticket</AddButton>
    </Panel>
  );
}
