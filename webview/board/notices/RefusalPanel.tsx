import { Icon } from '../../ui/Icon';
import { IconButton } from '../../ui/IconButton';
import { consume, keyName } from '../../ui/keys';
import { ProblemList } from '../problems/ProblemList';
import { dismissRefusal, focusCards } from '../store/actions';
import { useBoard } from '../store/store';
import './RefusalPanel.css';

function close() {
  dismissRefusal();
  focusCards();
}

export function RefusalPanel() {
  const refusal = useBoard((state) => state.refusal);
  if (!refusal) return null;
  const { card, message, problems } = refusal;

  return (
    <div
      className="refusal"
      role="alert"
      data-refusal={card?.id ?? ''}
      onKeyDown={(event) => {
        if (keyName(event.nativeEvent) !== 'Escape') return;
        consume(event);
        close();
      }}
    >
      <div className="refusal-heading">
        <Icon name="error" tone="error" />
        <p>{message}</p>
        <IconButton icon="close" label="Dismiss" onClick={close} />
      </div>
      {problems.length > 0 && <ProblemList problems={problems} ticketPath={card?.path} />}
    </div>
  );
}
