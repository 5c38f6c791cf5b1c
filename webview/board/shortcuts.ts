import { consume, keyName } from '../ui/keys';
import { clearMarks, dismissRefusal, focusCards } from './store/actions';
import { board } from './store/store';
import { SEARCH_ID } from './toolbar/Search';

const focus = (id: string) => () => document.getElementById(id)?.focus();

function shortcutFor(event: KeyboardEvent): (() => void) | undefined {
  const typing = event.target instanceof Element && event.target.matches('vscode-text-field, vscode-dropdown');
  switch (keyName(event)) {
    case '/':
    case 'n':
      return typing ? undefined : focus(SEARCH_ID);
    case 'Escape':
      return board.get().refusal ? dismissRefusal : board.get().marked.length > 0 ? clearMarks : undefined;
    // VS Code focuses the page as a whole when it shows the view.
    case 'ArrowDown':
    case 'ArrowUp':
    case 'ArrowLeft':
    case 'ArrowRight':
      return event.target === document.body ? focusCards : undefined;
    default:
      return undefined;
  }
}

/** The keys that work anywhere on the board. A card's own are in card/keys.ts. */
export function listenForShortcuts(): void {
  document.addEventListener('keydown', (event) => {
    const run = shortcutFor(event);
    if (!run) return;
    consume(event);
    run();
  });
}
