import { type ReactNode, useDeferredValue } from 'react';
import { keptCriteria } from '../../../src/features/canvas/plan';
import { openItemsOf, overridesOf } from '../../../src/features/canvas/token';
import type { CanvasView } from '../../../src/features/canvas/view';
import { Icon } from '../../ui/Icon';
import { jumpTo } from '../panels/Panel';
import { useCanvas } from '../store/store';
import { Confirm } from './Confirm';
import { Drafts, ResolveItems } from './Outcome';
import './Summary.css';

function Listing({ title, count, children }: { title: string; count: number; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {count > 0 ? <ul className="notes">{children}</ul> : <p className="hint">None</p>}
    </section>
  );
}

/** Beside the panels: where the plan stands, and the next step. It yields to typing. */
export function Summary({ view }: { view: CanvasView }) {
  const plan = useDeferredValue(useCanvas((state) => state.plan));
  const proposed = useCanvas((state) => state.proposed);
  const { answer, stage } = view;
  const gates = useCanvas((state) => state.gates);
  const unready = plan.tickets.flatMap(({ key }, at) => {
    const [first, ...more] = gates?.[key] ?? [];
    return first
      ? { panel: 'tickets', text: `Ticket ${at + 1}: ${first}${more.length > 0 ? ` (and ${more.length} more)` : ''}` }
      : [];
  });
  const open = [...openItemsOf(plan), ...unready];
  const overrides = answer?.overrides ?? overridesOf(proposed, plan);
  const counts = {
    Tickets: plan.tickets.length,
    'In scope': plan.scope.filter(({ state, label }) => state === 'in' && label.trim()).length,
    Criteria: keptCriteria(plan).length,
    Open: answer
      ? answer.openItems.filter(({ settled }) => !settled).length +
        view.drafts.filter(({ problems }) => problems.length > 0).length
      : open.length,
  };

  return (
    <aside className="summary" aria-label="Summary">
      <dl className="counts">
        {Object.entries(counts).map(([name, count]) => (
          <div key={name} data-count={name}>
            <dt>{name}</dt>
            <dd>{count}</dd>
          </div>
        ))}
      </dl>
      {stage === 'open' ? <Confirm view={view} plan={plan} /> : <Drafts view={view} />}
      <Listing title="Open items" count={answer?.openItems.length ?? open.length}>
        {answer ? (
          <ResolveItems view={view} />
        ) : (
          open.map(({ text, panel }, index) => (
            <li key={index}>
              <Icon name="question" tone="warning" />
              <button className="jump" onClick={() => jumpTo(panel)}>
                {text}
              </button>
            </li>
          ))
        )}
      </Listing>
      <Listing title="Your changes" count={overrides.length}>
        {overrides.map((text, index) => (
          <li key={index}>
            <Icon name="edit" />
            {text}
          </li>
        ))}
      </Listing>
    </aside>
  );
}
