import { answerOf } from '../../src/features/canvas/plan';
import type { CanvasView } from '../../src/features/canvas/view';
import { Icon } from '../ui/Icon';
import './App.css';
import { Question } from './Question';
import { Constraints } from './panels/Constraints';
import { Criteria } from './panels/Criteria';
import { Interpretation } from './panels/Interpretation';
import { Note } from './panels/Note';
import { Order } from './panels/Order';
import { Scope } from './panels/Scope';
import { Tickets } from './panels/Tickets';
import { useCanvas } from './store/store';
import { Summary } from './summary/Summary';

const STAGES = {
  open: 'waiting for you',
  answered: 'confirmed',
  sealed: 'sealed',
  expired: 'expired',
};

function Notices() {
  const notice = useCanvas(({ failure, readOnly }) => failure ?? readOnly);
  const unrecorded = useCanvas((state) => state.unrecorded);
  if (!notice && !unrecorded) return null;
  return (
    <div className="notice" role="alert">
      <Icon name="warning" tone="warning" />
      <div className="rows">
        {notice && <p className="prose">{notice}</p>}
        {unrecorded && (
          <details>
            <summary>This canvas was settled elsewhere, so your edits were not recorded. They are kept here.</summary>
            <pre className="prose">{JSON.stringify(answerOf(unrecorded), null, 2)}</pre>
          </details>
        )}
      </div>
    </div>
  );
}

function Canvas({ view }: { view: CanvasView }) {
  const readOnly = useCanvas((state) => state.readOnly);
  const { canvas, ticket, round, stage } = view;
  return (
    <div className="canvas">
      <main>
        <header>
          <h1 className="prose">{canvas.title || ticket}</h1>
          <p className="hint" data-stage={stage}>
            {[ticket.split('-')[0], round > 0 && `plan ${round + 1}`, STAGES[stage]].filter(Boolean).join(' · ')}
          </p>
        </header>
        <fieldset disabled={stage !== 'open' || readOnly !== undefined}>
          <Interpretation />
          <Scope />
          <Tickets />
          <Criteria />
          <Order />
          <Constraints />
          <Note />
        </fieldset>
      </main>
      <Summary view={view} />
    </div>
  );
}

export function App() {
  const view = useCanvas((state) => state.view);
  const question = useCanvas((state) => state.question);
  return (
    <>
      <Notices />
      {view && <Canvas view={view} />}
      {question && <Question view={question} />}
    </>
  );
}
