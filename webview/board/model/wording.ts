import type { Card } from '../../../src/features/board/card';
import { STATE_NAMES } from '../../../src/ledger/model/vocabulary';

export const formatCount = (count: number): string => count.toLocaleString('en');

/** A card's name for screen readers. */
export const describeCard = (card: Card): string => `${card.id} ${card.title}, ${STATE_NAMES[card.state]}`;
