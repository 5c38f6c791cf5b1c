import type { Lane } from '../model/lanes';
import { useBoard } from '../store/store';

const WHAT_NEXT: Record<Lane, string> = {
  escalated: 'Nothing needs a decision.',
  draft: 'Type a title above to start a ticket.',
  backlog: 'Seal a draft to freeze its criteria and queue it here.',
  'in-progress': 'Start a ticket from the backlog.',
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
