import { type Range, useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useMemo, useRef, useState } from 'react';
import type { Card } from '../../../src/features/board/card';
import { STATE_NAMES } from '../../../src/ledger/model/vocabulary';
import { CardView } from '../card/CardView';
import type { Lane } from '../model/lanes';
import { countCards, laneOf, STACKED_LANES } from '../model/lanes';
import { isCollapsed } from '../model/state';
import { useBoard } from '../store/store';
import { LaneSection } from './LaneSection';
import { useDeepen } from './useDeepen';
import { including, useScrolling } from './useScrolling';

const ROW_HEIGHT = 22;
const OVERSCAN = 8;

/** Every lane in one list that scrolls. A lane is a row for its heading, and then one for each card. */
export function StackedList() {
  const shown = useBoard((state) => state.shown);
  const closed = useBoard((state) => STACKED_LANES.filter((lane) => isCollapsed(state, lane)).join());
  const selected = useBoard((state) => state.selected);
  const isDragging = useBoard((state) => state.dragged !== undefined);
  const isEmpty = useBoard((state) => !state.header?.loading && countCards(state.lanes) === 0);
  const lanes = useMemo(() => STACKED_LANES.filter((lane) => shown[lane].length > 0), [shown]);
  const rows = useMemo(
    () =>
      ([] as (Lane | Card)[]).concat(...lanes.flatMap((lane) => [[lane], closed.includes(lane) ? [] : shown[lane]])),
    [lanes, shown, closed],
  );
  const selectedIndex = useMemo(() => (selected ? rows.indexOf(selected) : -1), [rows, selected]);
  const scroller = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(false);

  // eslint-disable-next-line react-hooks/incompatible-library -- a note for React Compiler, which the build does not use
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keyOf(rows[index]!), [rows]),
    estimateSize: () => ROW_HEIGHT,
    overscan: OVERSCAN,
    scrollPaddingStart: ROW_HEIGHT,
    rangeExtractor: useCallback((range: Range) => including(selectedIndex, range), [selectedIndex]),
    anchorTo: scrolled ? 'end' : 'start',
  });
  const drawn = list.getVirtualItems().flatMap((item) => {
    const card = rows[item.index]!;
    return typeof card === 'string' ? [] : { ...item, card };
  });
  const tabStop =
    selectedIndex < 0 ? drawn.find(({ index }) => index >= (list.range?.startIndex ?? 0))?.index : selectedIndex;
  useDeepen(drawn.map(({ card }) => card));
  useScrolling(list, scroller, selectedIndex);

  const starts = lanes.map((lane) => rows.indexOf(lane));
  const topOf = (index: number | undefined) =>
    index === undefined ? list.getTotalSize() : list.measurementsCache[index]!.start;
  return (
    <>
      <div ref={scroller} className="stacked-list" onScroll={(event) => setScrolled(event.currentTarget.scrollTop > 0)}>
        {isEmpty && <p className="lane-note">There is no ticket yet. Type a title above, and press Enter.</p>}
        {lanes.map((lane, at) => (
          <LaneSection key={lane} lane={lane} height={topOf(starts[at + 1]) - topOf(starts[at])}>
            {!closed.includes(lane) && (
              <div role="list" aria-label={`${STATE_NAMES[lane]} tickets`}>
                {drawn
                  .filter(({ card }) => laneOf(card) === lane)
                  .map(({ key, index, start, card }) => (
                    <div
                      key={key}
                      ref={list.measureElement}
                      className="card-row"
                      data-index={index}
                      style={{ top: start - topOf(starts[at]) }}
                    >
                      <CardView
                        card={card}
                        position={index - starts[at]!}
                        outOf={shown[lane].length}
                        selected={index === selectedIndex}
                        tabStop={index === tabStop}
                      />
                    </div>
                  ))}
              </div>
            )}
          </LaneSection>
        ))}
      </div>
      {/* An empty lane takes no room, until a card could be dropped on it. */}
      {isDragging && (
        <div className="drop-dock">
          {STACKED_LANES.map(
            (lane) =>
              lane !== 'escalated' &&
              !lanes.includes(lane) && <LaneSection key={lane} lane={lane} height={2 * ROW_HEIGHT} />,
          )}
        </div>
      )}
    </>
  );
}

const keyOf = (row: Lane | Card): string => (typeof row === 'string' ? row : row.path);
