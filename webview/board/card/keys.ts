import type { KeyboardEvent } from 'react';
import type { Card } from '../../../src/features/board/card';
import { openContextMenu } from '../../ui/contextMenu';
import { consume, keyName } from '../../ui/keys';
import { currentLayout } from '../model/layout';
import { cardAfterKey, reachable } from '../model/navigation';
import { act, focusCard, moveAhead, moveBack, nudge, openCard, toggleMark } from '../store/actions';
import { board } from '../store/store';

function actionFor(key: string, event: KeyboardEvent, card: Card): (() => void) | undefined {
  switch (key) {
    case 'Enter':
    case ' ':
      // On one of the card's buttons, the key is that button's.
      return event.target === event.currentTarget ? () => openCard(card) : undefined;
    // Focus follows a card that moves, so a held key would march it across the board.
    case 'Shift+ArrowRight':
      return event.repeat ? undefined : () => moveAhead(card);
    case 'Shift+ArrowLeft':
      return event.repeat ? undefined : () => moveBack(card);
    case 'Shift+ArrowUp':
      return () => nudge(card, -1);
    case 'Shift+ArrowDown':
      return () => nudge(card, 1);
    case 'x':
      return () => toggleMark(card);
    case 'F2':
      return () => act(card, 'rename');
    case 'Delete':
      return card.state === 'draft' && !event.repeat ? () => act(card, 'deleteDraft') : undefined;
    case 'Shift+F10':
    case 'ContextMenu':
      return () => openContextMenu(event.currentTarget);
    default: {
      const layout = currentLayout();
      const next = cardAfterKey(key, card, reachable(board.get(), layout), layout);
      return next && (() => focusCard(next));
    }
  }
}

export function onCardKeyDown(event: KeyboardEvent, card: Card): void {
  const key = keyName(event.nativeEvent);
  const run = key && actionFor(key, event, card);
  if (!run) return;
  consume(event);
  run();
}

/** Windows opens a menu when this key is released, which would make two. */
export function onCardKeyUp(event: KeyboardEvent): void {
  if (event.key === 'ContextMenu') consume(event);
}
