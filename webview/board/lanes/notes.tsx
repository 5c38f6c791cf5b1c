import { slotTaken } from '../../../src/core/tickets/pickup-order';
import { Icon } from '../../ui/Icon';
import type { Lane } from '../model/lanes';
import { slotHolder } from '../model/state';
import { openCard } from '../store/actions';
import { useBoard } from '../store/store';

const WHAT_NEXT: Record<Lane, string> = {
  escalated: 'Nothing needs a decision.',
  draft: 'Type a title above to start a ticket.',
  backlog: 'Seal a draft to queue it here.',
  'in-progress': 'Pick up a ticket from the backlog.',
  'in-review': 'Submit finished work for review.',
  done: 'Two approvals put a ticket here.',
};

export function EmptyNote({ lane }: { lane: Lane }) {
  const note = useBoard((state) => {
    if (state.lanes[lane].length > 0) return 'No matches.';
    return state.header?.loading ? 'Reading tickets…' : WHAT_NEXT[lane];
  });
  return <p className="lane-note">{note}</p>;
}

/** The occupied slot stops every backlog card alike, so it is said once. */
export function SlotNote() {
  const holder = useBoard(slotHolder);
  if (!holder) return null;
  return (
    <button className="lane-note" title={slotTaken(holder).message} onClick={() => openCard(holder)}>
      <Icon name="debug-pause" />
      <span className="truncate">Queued behind {holder.id}</span>
    </button>
  );
}
