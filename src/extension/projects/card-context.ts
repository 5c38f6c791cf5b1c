import type { State } from '../../ledger/model/vocabulary';

/** A card's `data-vscode-context`. VS Code builds the card's menu from it and hands it to the chosen command. */
export interface CardContext {
  webviewSection: 'card';
  preventDefaultContextMenuItems: true;
  ct2Project: string;
  ct2Path: string;
  ct2State: State;
  /** What its marks offer, and `unlanded` if it is, with spaces between. */
  ct2Offers: string;
}
