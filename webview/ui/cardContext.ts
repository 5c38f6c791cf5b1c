import type { CardContext } from '../../src/extension/projects/card-context';
import { type Card, offersOf } from '../../src/features/board/card';

/** For `data-vscode-context`, from which VS Code builds a ticket's menu. */
export const cardContext = (card: Card, project: string): string =>
  JSON.stringify({
    webviewSection: 'card',
    preventDefaultContextMenuItems: true,
    ct2Project: project,
    ct2Path: card.path,
    ct2State: card.state,
    ct2Offers: [...offersOf(card), card.landing && card.landing !== 'landed' ? 'unlanded' : ''].join(' '),
  } satisfies CardContext);
