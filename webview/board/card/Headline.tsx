import type { Card } from '../../../src/features/board/card';
import type { Priority } from '../../../src/ledger/model/vocabulary';
import type { Tone } from '../../ui/Icon';
import { capitalize } from '../model/wording';
import { Fact } from './Fact';

const PRIORITY_LOOKS: Record<Priority, { icon: string; tone?: Tone }> = {
  critical: { icon: 'flame', tone: 'error' },
  high: { icon: 'arrow-up', tone: 'warning' },
  medium: { icon: 'dash' },
  low: { icon: 'arrow-down' },
};

interface Props {
  id: string;
  card: Card;
  busy: string | undefined;
}

/** The line above a card's title. */
export function Headline({ id, card, busy }: Props) {
  return (
    <div id={id} className="facts card-headline">
      <span className="card-id truncate">{card.id}</span>
      {busy ? (
        <Fact icon="loading" detail="This move is under way">
          {busy}…
        </Fact>
      ) : card.broken ? (
        <Fact icon="error" tone="error" detail="This file cannot be read as a ticket">
          Broken
        </Fact>
      ) : (
        <Summary card={card} />
      )}
    </div>
  );
}

function Summary({ card: { priority, criteria } }: { card: Card }) {
  return (
    <>
      <Fact {...PRIORITY_LOOKS[priority]} detail={`${capitalize(priority)} priority`}>
        {capitalize(priority)}
      </Fact>
      {criteria.total > 0 && (
        <Fact icon="checklist" detail={`${criteria.checked} of ${criteria.total} criteria ticked`}>
          {criteria.checked}/{criteria.total}
        </Fact>
      )}
    </>
  );
}
