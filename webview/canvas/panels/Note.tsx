import { TextCell } from '../../ui/Cell';
import { edit, useCanvas } from '../store/store';
import { Panel } from './Panel';

export function Note() {
  const note = useCanvas(({ plan }) => plan.note);
  return (
    <Panel id="note" title="Note">
      <TextCell
        label="Note to helm"
        placeholder="Anything else. It goes into each ticket's Context."
        value={note}
        onChange={(text) => edit(() => ({ note: text }))}
      />
    </Panel>
  );
}
