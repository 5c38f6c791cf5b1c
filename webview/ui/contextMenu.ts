/** Opens VS Code's own menu for the `data-vscode-context` around `anchor`, just below it. */
export function openContextMenu(anchor: Element): void {
  const { left, bottom } = anchor.getBoundingClientRect();
  anchor.dispatchEvent(
    new MouseEvent('contextmenu', { bubbles: true, cancelable: true, clientX: left, clientY: bottom }),
  );
}
