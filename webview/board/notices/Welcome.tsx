import { Button } from '../../ui/Button';
import { isReadOnly } from '../model/state';
import { send, useBoard } from '../store/store';
import './Welcome.css';

export function Welcome() {
  const readOnly = useBoard(isReadOnly);
  return (
    <div className="welcome">
      <p>Plan tickets, build them yourself or with coding agents, and see what is proven done.</p>
      <p>
        Tickets are plain files in a <code>.ct2</code> folder. This workspace has none yet.
      </p>
      <Button disabled={readOnly} onClick={() => send({ kind: 'init' })}>
        Set Up CT2
      </Button>
    </div>
  );
}
