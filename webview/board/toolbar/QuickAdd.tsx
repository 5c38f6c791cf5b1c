import { TextField } from '../../ui/TextField';
import { createTicket, focusCards, typeTitle } from '../store/actions';
import { isReadOnly } from '../model/state';
import { useBoard } from '../store/store';

export const QUICK_ADD_ID = 'quick-add';

export function QuickAdd() {
  const title = useBoard((state) => state.preferences.unsentTitle);
  const creating = useBoard((state) => state.creating !== undefined);
  const error = useBoard((state) => state.createError);
  const readOnly = useBoard(isReadOnly);

  return (
    <div className="quick-add">
      <TextField
        id={QUICK_ADD_ID}
        label="New ticket title"
        placeholder="New ticket (n)"
        icon={creating ? 'loading' : 'add'}
        value={title}
        disabled={readOnly}
        invalid={error !== undefined}
        onChange={typeTitle}
        keys={{ Enter: createTicket, Escape: focusCards, ArrowDown: focusCards }}
      />
      {error !== undefined && (
        <p className="quick-add-error" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}
