/** After the answer: its open items, its drafts, and the seal. */
import type { CanvasView, DraftStatus } from '../../../src/features/canvas/view';
import { Button } from '../../ui/Button';
import { Cell } from '../../ui/Cell';
import { Icon } from '../../ui/Icon';
import { keyName } from '../../ui/keys';
import { openFile, request, useCanvas, useTyped } from '../store/store';

const useLocked = () => useCanvas(({ busy, readOnly }) => busy || readOnly !== undefined);

function ResolveItem({ item, text }: { item: number; text: string }) {
  const [typed, type] = useTyped();
  const note = typed[`item ${item}`] ?? '';
  const locked = useLocked();
  const resolve = () => request({ kind: 'resolveItem', item, note });
  return (
    <span className="row">
      <Cell
        label={`Resolution of: ${text}`}
        placeholder="How is it resolved?"
        value={note}
        onChange={(value) => type(`item ${item}`, value)}
        onKeyDown={(event) => note.trim() && keyName(event.nativeEvent) === 'Enter' && resolve()}
      />
      <button className="link" disabled={locked} onClick={resolve}>
        {note.trim() ? 'Resolve' : 'Waive'}
      </button>
    </span>
  );
}

export function ResolveItems({ view: { answer, stage } }: { view: CanvasView }) {
  return answer?.openItems.map(({ text, settled }, item) => (
    <li key={item} data-open-item={item + 1}>
      <Icon name={settled ? 'check' : 'question'} tone={settled ? 'good' : 'warning'} />
      <div className="rows">
        {text}
        {settled ? (
          <span className="hint">{settled.note ?? 'Waived'}</span>
        ) : (
          stage === 'answered' && <ResolveItem item={item} text={text} />
        )}
      </div>
    </li>
  ));
}

function Draft({ draft: { name, title, place, problems } }: { draft: DraftStatus }) {
  return (
    <li>
      <Icon
        name={!place ? 'trash' : problems.length > 0 ? 'circle-slash' : 'pass'}
        tone={!place ? 'neutral' : problems.length > 0 ? 'warning' : 'good'}
      />
      <div className="rows">
        <button className="jump" disabled={!place} onClick={() => place && openFile(place.path)}>
          {parseInt(name, 10) >= 0 && name.split('-')[0]} {title}{' '}
          <span className="hint">{place?.state ?? 'deleted'}</span>
        </button>
        {problems.map(({ message, line, path }, index) => (
          <button key={index} className="jump hint" onClick={() => openFile(path ?? place!.path, line)}>
            {message}
          </button>
        ))}
      </div>
    </li>
  );
}

export function Drafts({ view: { drafts, stage, waitingFor } }: { view: CanvasView }) {
  const locked = useLocked();
  const hasDrafts = drafts.some(({ place }) => place);
  return (
    <section aria-label="Tickets">
      {stage === 'answered' && (
        <div className="row wraps">
          {!hasDrafts && (
            <Button disabled={locked} onClick={() => request({ kind: 'createDrafts' })}>
              Create drafts
            </Button>
          )}
          <Button
            secondary={!hasDrafts}
            disabled={locked || waitingFor.length > 0}
            onClick={() => request({ kind: 'seal' })}
          >
            Seal
          </Button>
          <Button secondary disabled={locked} onClick={() => request({ kind: 'reopen' })}>
            Reopen
          </Button>
          <Button secondary disabled={locked} onClick={() => request({ kind: 'discard' })}>
            Discard
          </Button>
        </div>
      )}
      {stage === 'answered' && hasDrafts && waitingFor.length > 0 && (
        <p className="hint">Seal waits until every draft is complete and no item is open.</p>
      )}
      {drafts.length > 0 && (
        <ul className="notes">
          {drafts.map((draft) => (
            <Draft key={draft.name} draft={draft} />
          ))}
        </ul>
      )}
    </section>
  );
}
