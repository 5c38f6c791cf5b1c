/** Safari ends the composition before it reports the key that ended it, and leaves only this code as a sign. */
const INPUT_METHOD_KEY_CODE = 229;

/** The key belongs to an input method: its Enter picks a candidate and its Escape drops one. */
export const isComposing = (event: KeyboardEvent): boolean =>
  event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE;

/** Names a key press, such as `Shift+ArrowRight`. Chords with Ctrl, Alt or Meta are VS Code's, and have no name. */
export function keyName(event: KeyboardEvent): string | undefined {
  if (isComposing(event) || event.ctrlKey || event.altKey || event.metaKey) return undefined;
  // A character already tells whether Shift was down, and some layouts need Shift to type "/".
  return event.shiftKey && event.key.length > 1 ? `Shift+${event.key}` : event.key;
}

/** Keeps a handled key from the browser, and from the workbench, to which a webview forwards every key. */
export function consume(event: Pick<Event, 'preventDefault' | 'stopPropagation'>): void {
  event.preventDefault();
  event.stopPropagation();
}
