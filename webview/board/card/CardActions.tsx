import type { Card } from '../../../src/features/board/card';
import { OFFERS } from '../../../src/features/board/card';
import { nextStepOf, STEP_HINTS } from '../../../src/features/board/status';
import { openContextMenu } from '../../ui/contextMenu';
import { IconButton } from '../../ui/IconButton';
import { takeOffer, takeStep } from '../store/actions';

interface Props {
  card: Card;
  movable: boolean;
  tabIndex: number;
}

export function CardActions({ card, movable, tabIndex }: Props) {
  const step = movable ? nextStepOf(card) : undefined;
  const isRunnable = step?.move === 'pickup' || step?.move === 'submit' || step?.move === 'review';
  return (
    <div className="card-actions">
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
      {step && (
        <button
          className="button"
          title={STEP_HINTS[step.move ?? step.offer]}
          tabIndex={tabIndex}
          onClick={(event) => {
            // This button goes while the move runs, so focus waits on the card.
            event.currentTarget.closest<HTMLElement>('[data-ticket]')?.focus();
            takeStep(card, step);
          }}
        >
          {step.label}
        </button>
      )}
    </div>
  );
}
