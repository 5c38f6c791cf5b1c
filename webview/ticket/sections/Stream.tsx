import { useVirtualizer } from '@tanstack/react-virtual';
import { useLayoutEffect, useRef } from 'react';
import type { ActivityRow } from '../../../src/extension/ticket/protocol';
import { Icon } from '../../ui/Icon';
import { usePanel } from '../store/store';

const ROW_HEIGHT = 20;
const NEAR_END = 40;
const ICONS: Partial<Record<ActivityRow['kind'], string>> = {
  tool: 'terminal',
  edit: 'edit',
  permission: 'shield',
  message: 'account',
  feedback: 'beaker',
  answer: 'check',
  failure: 'error',
};

/** What the agents do, as they do it. It follows the end until the reader scrolls away from there. */
export function Stream() {
  const rows = usePanel((state) => state.activity);
  const scroller = useRef<HTMLDivElement>(null);
  const place = useRef({ isAtEnd: true, top: 0 });
  // eslint-disable-next-line react-hooks/incompatible-library -- a note for React Compiler, which the build does not use
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  const height = list.getTotalSize();

  useLayoutEffect(() => {
    if (place.current.isAtEnd) scroller.current!.scrollTop = height;
  }, [height, rows, list.scrollRect?.height]);

  function onScroll() {
    const { scrollTop: top, scrollHeight, clientHeight } = scroller.current!;
    const { isAtEnd, top: before } = place.current;
    place.current = { top, isAtEnd: scrollHeight - top - clientHeight < NEAR_END || (isAtEnd && top >= before) };
  }

  return (
    <div
      ref={scroller}
      className="stream"
      role="log"
      aria-live="off"
      aria-label="What the agents did"
      tabIndex={0}
      data-activity
      onScroll={onScroll}
    >
      {rows.length === 0 && <p className="note">No agent has worked on this ticket yet.</p>}
      <div style={{ height }}>
        {list.getVirtualItems().map(({ key, index, start }) => {
          const { kind, text, by } = rows[index]!;
          return (
            <div
              key={key}
              ref={list.measureElement}
              className="event"
              data-index={index}
              data-kind={kind}
              style={{ top: start }}
            >
              {ICONS[kind] && <Icon name={ICONS[kind]} tone={kind === 'failure' ? 'error' : undefined} />}
              <p dir="auto">
                {by && <strong>{by}: </strong>}
                {text}
              </p>
            </div>
          );
        })}
      </div>
    </div>
  );
}
