import { type PlannedTicket, waitsFor } from '../../../src/features/canvas/plan';
import { PRIORITIES } from '../../../src/ledger/model/vocabulary';
import { Cell } from '../../ui/Cell';
import { Graph } from '../../ui/Graph';
import { Toggle } from '../../ui/Toggle';
import { rowsOf } from '../store/rows';
import { edit, useCanvas } from '../store/store';
import { Panel } from './Panel';

const { change } = rowsOf('tickets');

function Dependencies({ tickets, index }: { tickets: PlannedTicket[]; index: number }) {
  const { key, dependsOn } = tickets[index]!;
  const isProposal = (each: string) => tickets.some((ticket) => ticket.key === each);
  const toggle = (other: string) =>
    change(key, {
      dependsOn: dependsOn.includes(other) ? dependsOn.filter((each) => each !== other) : [...dependsOn, other],
    });
  return (
    <div className="row wraps" role="group" aria-label={`Ticket ${index + 1} waits for`}>
      <span>Ticket {index + 1} waits for</span>
      {tickets.map((other, position) => {
        const pressed = dependsOn.includes(other.key);
        // What would close a cycle is not offered.
        if (!pressed && (position === index || waitsFor(tickets, other.key, key))) return null;
        return (
          <Toggle key={other.key} title={other.title} pressed={pressed} onToggle={() => toggle(other.key)}>
            {`Ticket ${position + 1}`}
          </Toggle>
        );
      })}
      <Cell
        label={`Existing tickets that ticket ${index + 1} waits for`}
        placeholder="Existing ids, as 012 013"
        value={dependsOn.filter((each) => !isProposal(each)).join(' ')}
        onChange={(text) => change(key, { dependsOn: [...dependsOn.filter(isProposal), ...text.split(/[ ,]/)] })}
      />
    </div>
  );
}

export function Order() {
  const priority = useCanvas(({ plan }) => plan.priority);
  const dependency = useCanvas(({ plan }) => plan.dependency);
  const tickets = useCanvas(({ plan }) => plan.tickets);
  return (
    <Panel id="order" title="Priority and dependencies">
      <div className="row" role="group" aria-label="Priority">
        {PRIORITIES.toReversed().map((each) => (
          <Toggle key={each} pressed={each === priority} onToggle={() => edit(() => ({ priority: each }))}>
            {each[0]!.toUpperCase() + each.slice(1)}
          </Toggle>
        ))}
      </div>
      <Graph tickets={tickets} />
      <div className="rows" role="group" aria-label="Dependencies">
        {tickets.map(({ key }, index) => (
          <Dependencies key={key} tickets={tickets} index={index} />
        ))}
      </div>
      <div className="row">
        <Cell
          label="Other dependencies"
          placeholder="Anything else that it waits for"
          value={dependency}
          onChange={(text) => edit(() => ({ dependency: text }))}
        />
      </div>
    </Panel>
  );
}
