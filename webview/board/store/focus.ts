const CARD = '[data-ticket]';

/** Focus is on a card or on nothing, so moving it takes it from no editor, box or button. */
export function mayMoveFocus(): boolean {
  const focused = document.activeElement;
  return document.hasFocus() && (focused === document.body || Boolean(focused?.closest(CARD)));
}

/** After a menu or a dialog, VS Code gives focus back to the page but not to the element that had it. */
export function restoreFocusOnReturn(): void {
  let last: HTMLElement | undefined;
  document.addEventListener('focusin', (event) => (last = event.target as HTMLElement));
  window.addEventListener('focus', () => {
    if (document.activeElement !== document.body) return;
    // The card may have moved, or another been revealed, in the meantime.
    const stillThere = last?.isConnected && !last.closest(CARD);
    (stillThere ? last : document.querySelector<HTMLElement>(`${CARD}[aria-current]`))?.focus({ preventScroll: true });
  });
}
