import type { Plan } from '../../../src/features/canvas/plan';
import { TextCell } from '../../ui/Cell';
import { Toggle } from '../../ui/Toggle';
import { edit, useCanvas } from '../store/store';
import { Panel } from './Panel';

export function Interpretation() {
  const reading = useCanvas(({ view }) => view?.canvas.interpretation);
  const mark = useCanvas(({ plan }) => plan.interpretation);
  const correction = useCanvas(({ plan }) => plan.correction);
  const toggle = (to: Plan['interpretation']) => edit(() => ({ interpretation: mark === to ? 'unconfirmed' : to }));
  return (
    <Panel id="interpretation" title="Interpretation">
      {reading?.quote && <p className="quote prose">“{reading.quote}”</p>}
      <p className="prose">{reading?.summary || 'No reading was given.'}</p>
      <div className="row">
        <Toggle pressed={mark === 'confirmed'} onToggle={() => toggle('confirmed')}>
          That is right
        </Toggle>
        <Toggle pressed={mark === 'needs-fix'} onToggle={() => toggle('needs-fix')}>
          That is wrong
        </Toggle>
      </div>
      {mark === 'needs-fix' && (
        <TextCell
          label="Correction"
          placeholder="What did you mean?"
          value={correction}
          onChange={(text) => edit(() => ({ correction: text }))}
        />
      )}
    </Panel>
  );
}
