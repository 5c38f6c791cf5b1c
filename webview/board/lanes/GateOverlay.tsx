import { Icon } from '../../ui/Icon';
import type { DropGate } from '../model/gate';
import './GateOverlay.css';

/** Lies over a column during a drag. It takes no room, so nothing shifts under the pointer. */
export function GateOverlay({ gate, hovered }: { gate: DropGate; hovered: boolean }) {
  return (
    <div className="gate" data-hovered={hovered || undefined}>
      <p className="gate-verdict">
        {gate.accepts ? (
          <>
            <Icon name="pass" tone="good" />
            <strong>{gate.move}</strong>
          </>
        ) : (
          <>
            <Icon name="circle-slash" tone={gate.move ? 'error' : undefined} />
            <span>
              {gate.move && <strong>Cannot {gate.move.toLowerCase()}. </strong>}
              {gate.reason}
              {gate.more > 0 && ` (+${gate.more} more)`}
            </span>
          </>
        )}
      </p>
    </div>
  );
}
