import { defaultRangeExtractor, type Range, useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { endSpotlight } from '../store/actions';
import { CardView } from '../card/CardView';
import { useLayout } from '../model/layout';
import { type Lane, laneOf } from '../model/lanes';
import { STATE_NAMES } from '../model/wording';
import { useBoard } from '../store/store';
import './CardList.css';
import { useDeepen } from './useDeepen';

/** A typical card's height, and how many to draw beyond each edge. A short lane is scrolled past sooner. */
const SIZING = { stacked: { height: 48, overscan: 6 }, wide: { height: 76, overscan: 2 } };

/** Draws only the cards in view, and the selected one, which would lose focus or its drag if it left the page. */
export function CardList({ lane }: { lane: Lane }) {
  const cards = useBoard((state) => state.shown[lane]);
  const query = useBoard((state) => state.preferences.query);
  const selected = useBoard(({ selected }) => (selected && laneOf(selected) === lane ? selected : undefined));
  const selectedIndex = useMemo(() => (selected ? cards.indexOf(selected) : -1), [cards, selected]);
  const spotlight = useBoard((state) => (selectedIndex < 0 ? undefined : state.spotlight));
  const { height, overscan } = SIZING[useLayout()];
  const scroller = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(false);

  // eslint-disable-next-line react-hooks/incompatible-library -- a note for React Compiler, which the build does not use
  const list = useVirtualizer({
    count: cards.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => cards[index]!.path, [cards]),
    estimateSize: () => height,
    overscan,
    rangeExtractor: useCallback((range: Range) => including(selectedIndex, range), [selectedIndex]),
    // "end" holds the cards in view still while others come and go above them. At the top, newcomers should show.
    anchorTo: scrolled ? 'end' : 'start',
  });
  const rows = list.getVirtualItems();
  const tabStop = selectedIndex < 0 ? list.range?.startIndex : selectedIndex;

  useDeepen(rows.map((row) => cards[row.index]!));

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

  return (
    <div ref={scroller} className="card-list" onScroll={(event) => setScrolled(event.currentTarget.scrollTop > 0)}>
      <div role="list" aria-label={`${STATE_NAMES[lane]} tickets`} style={{ height: list.getTotalSize() }}>
        {rows.map(({ key, index, start }) => (
          <div key={key} ref={list.measureElement} className="card-row" data-index={index} style={{ top: start }}>
            <CardView
              card={cards[index]!}
              position={index + 1}
              outOf={cards.length}
              selected={index === selectedIndex}
              tabStop={index === tabStop}
            />
          </div>
        ))}
      </div>
    </div>
  );
}

function including(index: number, range: Range): number[] {
  const indexes = defaultRangeExtractor(range);
  return index < 0 || indexes.includes(index) ? indexes : [...indexes, index].sort((a, b) => a - b);
}
