import { useState } from 'react';
import type { Plan } from '../../../src/features/canvas/plan';
import { payloadOf, tokenOf } from '../../../src/features/canvas/token';
import type { CanvasView } from '../../../src/features/canvas/view';
import { Button } from '../../ui/Button';
import { canvas, isPage, request, unreadyCount, useCanvas } from '../store/store';

const indented = (view: CanvasView, plan: Plan): string => JSON.stringify(payloadOf(view, plan), null, 2);

function download(view: CanvasView): void {
  const href = URL.createObjectURL(new Blob([indented(view, canvas.get().plan)], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: `decision-${view.decision}.json` }).click();
  URL.revokeObjectURL(href);
}

/** A page cannot write the ledger, so its answer travels as a token. */
function Token({ view, plan }: { view: CanvasView; plan: Plan }) {
  const [issued, setIssued] = useState<{ plan: Plan; token: string; copied: boolean }>();
  async function confirm() {
    const latest = canvas.get().plan;
    const token = tokenOf(view, latest);
    const copied = await Promise.resolve()
      .then(() => navigator.clipboard.writeText(token))
      .then(
        () => true,
        () => false,
      );
    setIssued({ plan: latest, token, copied });
  }
  return (
    <>
      <div className="row">
        <Button onClick={() => void confirm()}>Confirm</Button>
        <Button secondary onClick={() => download(view)}>
          Download
        </Button>
      </div>
      {issued?.plan === plan && (
        <>
          <p role="status">
            {issued.copied ? 'The token is copied.' : 'Copy this token.'} Give it to helm, to “CT2: Paste Canvas Token”,
            or to <code>ct2 helm-canvas recover</code>.
          </p>
          <textarea
            className="cell code token"
            aria-label="Token"
            readOnly
            value={issued.token}
            onFocus={({ target }) => target.select()}
          />
        </>
      )}
    </>
  );
}

/** Confirming is never held back, but it warns once of tickets that could not be sealed. */
export function Confirm({ view, plan }: { view: CanvasView; plan: Plan }) {
  const locked = useCanvas(({ busy, readOnly }) => busy || readOnly !== undefined);
  const [isWarned, setIsWarned] = useState(false);
  const unready = useCanvas(unreadyCount);
  const [showsPayload, setShowsPayload] = useState(false);
  return (
    <section aria-label="Confirm">
      {isPage ? (
        <Token view={view} plan={plan} />
      ) : (
        <div className="row">
          <Button
            disabled={locked}
            onClick={() =>
              unready > 0 && !isWarned
                ? setIsWarned(true)
                : request({ kind: 'confirm', token: tokenOf(view, canvas.get().plan) })
            }
          >
            {unready > 0 && isWarned ? 'Confirm Anyway' : 'Confirm'}
          </Button>
          <Button secondary disabled={locked} onClick={() => request({ kind: 'discard' })}>
            Discard
          </Button>
        </div>
      )}
      {unready > 0 && isWarned && (
        <p role="alert">
          {unready === 1 ? 'One ticket' : `${unready} tickets`} could not be sealed yet. The open items say why. You can
          reopen the plan until it is sealed.
        </p>
      )}
      <details onToggle={({ currentTarget }) => setShowsPayload(currentTarget.open)}>
        <summary className="hint">What will be recorded</summary>
        {showsPayload && <pre tabIndex={0}>{indented(view, plan)}</pre>}
      </details>
    </section>
  );
}
