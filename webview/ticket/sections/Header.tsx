import { OFFERS } from '../../../src/features/board/card';
import { type NextStep, nextStepOf, statusOf, STEP_HINTS } from '../../../src/features/board/status';
import { capitalize, PRIORITIES, type Priority, STATE_NAMES } from '../../../src/ledger/model/vocabulary';
import { cardContext } from '../../ui/cardContext';
import { openContextMenu } from '../../ui/contextMenu';
import { Icon } from '../../ui/Icon';
import { IconButton } from '../../ui/IconButton';
import { useNow } from '../../ui/useNow';
import { Notes, TextBox, useValue } from '../form/Field';
import { reseal, setUnsealing, type, whenSaved } from '../store/editing';
import { send, set, usePanel } from '../store/store';

async function take({ move, offer }: NextStep): Promise<void> {
  if (await whenSaved()) send(offer ? { kind: 'offer', offer } : { kind: 'move', move });
  else
    set({ refusal: { kind: 'refused', message: 'A field below could not be saved. Fix that first.', problems: [] } });
}

function Buttons() {
  const {
    view: { card },
    project,
    readOnly,
    busy,
  } = usePanel(({ shown }) => shown!);
  const isUnsealing = usePanel((state) => state.isUnsealing);
  const disabled = Boolean(readOnly ?? busy);
  if (isUnsealing)
    return (
      <div className="buttons">
        <button className="button primary" disabled={disabled} onClick={reseal}>
          Save and Seal Again
        </button>
        <button className="button" onClick={() => setUnsealing(false)}>
          Cancel
        </button>
      </div>
    );

  const next = nextStepOf(card);
  // The question is on this page, so what is left to offer is the way out.
  const step: NextStep | undefined =
    next?.offer !== 'answer' ? next : card.agents ? ({ label: OFFERS.stop, offer: 'stop' } as const) : undefined;
  const isRunnable = step?.move === 'pickup' || step?.move === 'submit' || step?.move === 'review';
  return (
    <div className="buttons" data-vscode-context={cardContext(card, project)}>
      {step && (
        <button
          className="button primary"
          disabled={disabled}
          title={STEP_HINTS[step.move ?? step.offer]}
          onClick={() => void take(step)}
        >
          {step.label}
        </button>
      )}
      {isRunnable && (
        <button
          className="button"
          disabled={disabled}
          title={OFFERS.run}
          onClick={() => send({ kind: 'offer', offer: 'run' })}
        >
          Run Agents
        </button>
      )}
      {card.state !== 'draft' && card.state !== 'done' && (
        <button
          className="button"
          disabled={disabled}
          title="Change what was sealed, and seal it again"
          onClick={() => setUnsealing(true)}
        >
          Edit
        </button>
      )}
      <IconButton
        icon="go-to-file"
        label="Open as Markdown"
        onClick={() => void whenSaved().then(() => send({ kind: 'act', action: 'markdown' }))}
      />
      <IconButton
        icon="ellipsis"
        label="More actions"
        aria-haspopup="menu"
        onClick={(event) => openContextMenu(event.currentTarget)}
      />
    </div>
  );
}

export function Header() {
  const {
    view: { card },
    readOnly,
    busy,
  } = usePanel(({ shown }) => shown!);
  const refusal = usePanel((state) => state.refusal);
  const [title, priority] = [useValue('title'), useValue('priority')];
  const status = statusOf(card, useNow());
  const meaning =
    card.state === 'done'
      ? status.detail
      : card.state === 'draft'
        ? 'Sealing freezes the criteria and checks, so that work can start.'
        : undefined;
  return (
    <header>
      <div className="title-row">
        <h1>
          <span className="ticket-id">{card.id}</span>
          <TextBox
            aria-label="Title"
            readOnly={Boolean(readOnly)}
            value={title}
            onChange={({ target }) => type('title', target.value.replaceAll('\n', ''))}
          />
        </h1>
        <Buttons />
      </div>
      <div className="standing">
        <span className="state">{STATE_NAMES[card.state]}</span>
        <select
          aria-label="Priority"
          disabled={Boolean(readOnly)}
          value={priority}
          onChange={({ target }) => type('priority', target.value as Priority)}
        >
          {PRIORITIES.map((each) => (
            <option key={each} value={each}>
              {capitalize(each)} priority
            </option>
          ))}
        </select>
        {card.labels?.map((label) => (
          <span key={label} className="state">
            {label}
          </span>
        ))}
        <span className="status" role="status">
          <Icon name={busy ? 'loading' : status.icon} tone={busy ? undefined : status.tone} />
          <span className="truncate" title={status.text}>
            {busy ? `${busy}…` : status.text}
          </span>
        </span>
      </div>
      {(readOnly ?? meaning) && <p className="note prose">{readOnly ?? meaning}</p>}
      <Notes field="title" />
      <Notes field="priority" />
      {refusal && (
        <div className="callout" role="alert" data-refusal={card.id}>
          <p>{refusal.message}</p>
          <ul className="bullets">
            {(card.state === 'draft' ? [] : refusal.problems).map((problem) => (
              <li key={problem}>{problem}</li>
            ))}
          </ul>
          {card.state === 'draft' && refusal.problems.length > 0 && (
            <p>The notes under the fields say what is missing.</p>
          )}
          <IconButton icon="close" label="Dismiss" onClick={() => set({ refusal: undefined })} />
        </div>
      )}
    </header>
  );
}
