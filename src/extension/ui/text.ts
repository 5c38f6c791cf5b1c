import { oneLine } from '../../system/terminal-text';

const ZERO_WIDTH_SPACE = '\u200b';

/** Untrusted text for a lens, a pick or a toast, where `$(name)` would be an icon and `[a](b)` a link. */
export const inert = (text: string): string =>
  oneLine(text).replaceAll('$(', `$${ZERO_WIDTH_SPACE}(`).replaceAll('](', `]${ZERO_WIDTH_SPACE}(`);

export function shorten(text: string, most: number): string {
  const characters = [...text];
  return characters.length > most
    ? `${characters
        .slice(0, most - 1)
        .join('')
        .trimEnd()}…`
    : text;
}
