import { defaultRangeExtractor, type Range, type Virtualizer } from '@tanstack/react-virtual';
import { type RefObject, useLayoutEffect } from 'react';
import { endSpotlight } from '../store/actions';
import { useBoard } from '../store/store';

/** Goes back to the top for a new search, and brings the selected card into view when that is asked for. */
export function useScrolling(
  list: Virtualizer<HTMLDivElement, Element>,
  scroller: RefObject<HTMLElement | null>,
  selectedIndex: number,
): void {
  const query = useBoard((state) => state.preferences.query);
  const spotlight = useBoard((state) => (selectedIndex < 0 ? undefined : state.spotlight));
  // Scrolling lays the page out, even where there is no way to go.
  useLayoutEffect(() => void (list.scrollOffset && list.scrollToOffset(0)), [list, query]);

  useLayoutEffect(() => {
    const card = spotlight && scroller.current?.querySelector<HTMLElement>('[aria-current]');
    if (!card) return;
    // After a jump the card goes at the top, where shallow cards that grow cannot push it out of view.
    const { startIndex = 0, endIndex = 0 } = list.range ?? {};
    const near = selectedIndex >= startIndex && selectedIndex <= endIndex + 1;
    list.scrollToIndex(selectedIndex, { align: near ? 'auto' : 'start' });
    if (spotlight.focus) card.focus({ preventScroll: true });
    endSpotlight();
  });
}

/** The selected card is always drawn, since it would lose focus or its drag if it left the page. */
export function including(index: number, range: Range): number[] {
  const indexes = defaultRangeExtractor(range);
  return index < 0 || indexes.includes(index) ? indexes : [...indexes, index].sort((a, b) => a - b);
}
