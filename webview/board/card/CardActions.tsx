import { MOVES, nextMove } from '../../../src/core/tickets/move-table';
import { type Card, OFFERS } from '../../../src/features/board/card';
import { IconButton } from '../../ui/IconButton';
import { openContextMenu } from '../../ui/contextMenu';
import { moveAhead, takeOffer } from '../store/actions';
import './CardActions.css';

interface Props {
  card: Card;
  movable: boolean;
  tabIndex: number;
}

export function CardActions({ card, movable, tabIndex }: Props) {
  const move = movable && !card.broken && !card.agents ? nextMove(card.state) : undefined;
  const isRunnable = move === 'pickup' || move === 'submit' || move === 'review';
  return (
    <div className="card-actions">
      {move && (
        <button
          className="card-move"
          title={`${MOVES[move].label} (Shift+Right)`}
          tabIndex={tabIndex}
          onClick={(event) => {
            // This button goes while the move runs, so focus waits on the card.
            event.currentTarget.closest<HTMLElement>('[data-ticket]')?.focus();
            moveAhead(card);
          }}
        >
          {MOVES[move].label}
        </button>
      )}
      {isRunnable && (
        <IconButton icon="sparkle" label={OFFERS.run} tabIndex={tabIndex} onClick={() => takeOffer(card, 'run')} />
      )}
      <IconButton
        icon="ellipsis"
        label="More actions"
        aria-haspopup="menu"
        tabIndex={tabIndex}
        onClick={(event) => openContextMenu(event.currentTarget)}
      />
    </div>
  );
}
