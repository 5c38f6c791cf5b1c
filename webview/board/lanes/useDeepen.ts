import { useEffect } from 'react';
import type { Card } from '../../../src/features/board/card';
import { send } from '../store/store';

/** Long enough that cards flying past in a scroll are never read. */
const SETTLE_MILLISECONDS = 80;

/** By card, not by path: a file that changes arrives as a new shallow card, and is asked for again. */
const asked = new WeakSet<Card>();

/** Asks the host, in one message, for the rest of the shallow cards among those drawn. */
export function useDeepen(drawn: Card[]): void {
  useEffect(() => {
    const wanted = drawn.filter((card) => card.shallow && !asked.has(card));
    if (wanted.length === 0) return;
    const timer = setTimeout(() => {
      for (const card of wanted) asked.add(card);
      send({ kind: 'deepen', paths: wanted.map((card) => card.path) });
    }, SETTLE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [drawn]);
}
