import { type Range, useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useMemo, useRef, useState } from 'react';
import { STATE_NAMES } from '../../../src/ledger/model/vocabulary';
import { CardView } from '../card/CardView';
import { type Lane, laneOf } from '../model/lanes';
import { useBoard } from '../store/store';
import './CardList.css';
import { useDeepen } from './useDeepen';
import { including, useScrolling } from './useScrolling';

const TYPICAL_HEIGHT = 100;

/** A column's cards. Only those in view are drawn. */
export function CardList({ lane }: { lane: Lane }) {
  const cards = useBoard((state) => state.shown[lane]);
  const selected = useBoard(({ selected }) => (selected && laneOf(selected) === lane ? selected : undefined));
  const selectedIndex = useMemo(() => (selected ? cards.indexOf(selected) : -1), [cards, selected]);
  const scroller = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(false);

  // eslint-disable-next-line react-hooks/incompatible-library -- a note for React Compiler, which the build does not use
  const list = useVirtualizer({
    count: cards.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => cards[index]!.path, [cards]),
    estimateSize: () => TYPICAL_HEIGHT,
    overscan: 2,
    rangeExtractor: useCallback((range: Range) => including(selectedIndex, range), [selectedIndex]),
    // "end" holds the cards in view still while others come and go above them. At the top, newcomers should show.
    anchorTo: scrolled ? 'end' : 'start',
  });
  const rows = list.getVirtualItems();
  const tabStop = selectedIndex < 0 ? list.range?.startIndex : selectedIndex;

  useDeepen(rows.map((row) => cards[row.index]!));

  useScrolling(list, scroller, selectedIndex);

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
