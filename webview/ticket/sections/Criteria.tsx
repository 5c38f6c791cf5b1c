import type { CriterionView } from '../../../src/features/board/ticket-view';
import { PROOF_NAMES, type ProofState } from '../../../src/ledger/model/vocabulary';
import { Icon, type Tone } from '../../ui/Icon';
import { setUnsealing } from '../store/editing';
import { send, usePanel } from '../store/store';

const LOOKS: Record<ProofState, { name: string; tone?: Tone }> = {
  proven: { name: 'pass-filled', tone: 'good' },
  failing: { name: 'error', tone: 'error' },
  stale: { name: 'history', tone: 'warning' },
  claimed: { name: 'check' },
  open: { name: 'circle-large' },
};

function Criterion({ criterion, number }: { criterion: CriterionView; number: number }) {
  const { text, state, checks, isTicked, outcome, assertion, hasOutput } = criterion;
  const ticketState = usePanel(({ shown }) => (shown!.readOnly ? undefined : shown!.view.card.state));
  const link = (label: string, action: 'output' | 'tick' | 'untick') => (
    <button className="link" onClick={() => send({ kind: 'act', action, criterion: number })}>
      {label}
    </button>
  );
  return (
    <li className="item" data-criterion={number}>
      <span role="img" aria-label={PROOF_NAMES[state]}>
        <Icon {...LOOKS[state]} />
      </span>
      <div>
        <p dir="auto">{text}</p>
        {checks.map((check) => (
          <code key={check}>{check}</code>
        ))}
        {assertion && <pre tabIndex={0}>{assertion}</pre>}
        <p className="note">
          <span>{outcome}</span>
          {hasOutput && link('Show Output', 'output')}
          {checks.length === 0 &&
            ticketState === 'in-progress' &&
            (isTicked ? link('Untick', 'untick') : link('Tick as Done', 'tick'))}
          {checks.length === 0 && ticketState === 'backlog' && (
            <button className="link" onClick={() => setUnsealing(true)}>
              Add a Check
            </button>
          )}
        </p>
      </div>
    </li>
  );
}

export function Criteria() {
  const {
    view: { criteria, card },
    readOnly,
    busy,
  } = usePanel(({ shown }) => shown!);
  const mayRun =
    !readOnly &&
    !busy &&
    !card.agents &&
    (card.state === 'in-progress' || card.state === 'backlog') &&
    criteria.some(({ checks }) => checks.length > 0);
  return (
    <section>
      <div className="heading">
        <h2>Criteria</h2>
        {mayRun && (
          <button className="link" onClick={() => send({ kind: 'act', action: 'runChecks' })}>
            Run Checks
          </button>
        )}
      </div>
      <ul>
        {criteria.map((criterion, at) => (
          <Criterion key={at} criterion={criterion} number={at + 1} />
        ))}
      </ul>
    </section>
  );
}
