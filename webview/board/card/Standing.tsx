import { type Card, type Clock, type Mark, OFFERS, offersOf } from '../../../src/features/board/card';
import { type LensStatus, SIDES } from '../../../src/ledger/model/vocabulary';
import type { Tone } from '../../ui/Icon';
import { useNow } from '../../ui/useNow';
import { isReadOnly } from '../model/state';
import { describeClock } from '../model/wording';
import { takeOffer } from '../store/actions';
import { useBoard } from '../store/store';
import { Fact } from './Fact';

const LENS_LOOKS: Record<LensStatus, { icon: string; tone?: Tone; word: string; detail: string }> = {
  approved: { icon: 'check', tone: 'good', word: 'approved', detail: 'approves' },
  rejected: { icon: 'close', tone: 'error', word: 'rejected', detail: 'rejects' },
  pending: { icon: 'circle-large', word: 'pending', detail: 'is not in yet' },
  invalid: { icon: 'warning', tone: 'warning', word: 'invalid', detail: 'cannot be read' },
  hidden: { icon: 'eye-closed', word: 'is in', detail: 'is in, and withheld until the other one is' },
};

const MARK_ICONS: Record<Mark['tone'], string> = {
  good: 'verified',
  neutral: 'info',
  warning: 'warning',
  error: 'error',
};

/** Where a ticket stands: its round, time, reviews and marks. */
export function Standing({ card, tabIndex }: { card: Card; tabIndex: number }) {
  const { state, round, clock, lenses, marks } = card;
  const readOnly = useBoard(isReadOnly);
  return (
    <div className="facts">
      {state === 'rejected' && (
        <Fact icon="reply" tone="warning" detail="Sent back by a review. Rework is picked up first">
          Rework
        </Fact>
      )}
      {(round > 0 || (state !== 'draft' && state !== 'backlog')) && (
        <Fact icon="sync" detail="Review rounds count from 0, as in the names of plans and reviews">
          Round {round}
        </Fact>
      )}
      {clock && <ClockFact clock={clock} />}
      {lenses && (
        <span className="facts">
          {SIDES.map((side) => {
            const { word, detail, ...look } = LENS_LOOKS[lenses[side]];
            return (
              <Fact key={side} {...look} detail={`The ${side} review ${detail}`}>
                {side} {word}
              </Fact>
            );
          })}
        </span>
      )}
      {marks.map(({ tone, label, detail }, index) => (
        <Fact key={index} icon={MARK_ICONS[tone]} tone={tone} detail={detail}>
          {label}
        </Fact>
      ))}
      {(readOnly ? [] : offersOf(card)).map((offer) => (
        <button key={offer} className="link" tabIndex={tabIndex} onClick={() => takeOffer(card, offer)}>
          {OFFERS[offer]}
        </button>
      ))}
    </div>
  );
}

function ClockFact({ clock }: { clock: Clock }) {
  const { tone, label, detail } = describeClock(clock, useNow());
  return (
    <Fact icon={tone === 'neutral' ? 'clock' : MARK_ICONS[tone]} tone={tone} detail={detail}>
      {label}
    </Fact>
  );
}
