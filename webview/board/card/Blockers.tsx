import { useState } from 'react';
import type { Card } from '../../../src/features/board/card';
import { Icon } from '../../ui/Icon';
import { formatCount } from '../model/wording';
import { ProblemList } from '../problems/ProblemList';
import './Blockers.css';

/** What stops a card's next move: the first thing, and the rest on request. */
export function Blockers({ card, tabIndex }: { card: Card; tabIndex: number }) {
  const [expanded, setExpanded] = useState(false);
  const more = card.blockers.length - 1;
  const showsAll = expanded && more > 0;

  return (
    <div className="blockers" data-brief={(!showsAll && !card.broken) || undefined}>
      {!card.broken && <Icon name="circle-slash" />}
      <ProblemList
        problems={showsAll ? card.blockers : card.blockers.slice(0, 1)}
        ticketPath={card.path}
        showPlace={showsAll || card.broken}
        tabIndex={tabIndex}
      />
      {more > 0 && (
        <button className="link" tabIndex={tabIndex} aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
          {expanded ? 'Less' : `+${formatCount(more)} more`}
        </button>
      )}
    </div>
  );
}
