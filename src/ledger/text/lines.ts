import { type LineEdit, Refusal } from '../model/problem';

const utf8 = new TextDecoder('utf-8', { fatal: true });

function utf16Order(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] && bytes[1] === 0 && bytes[3] === 0)) return 'utf-16le';
  if ((bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[1] && bytes[2] === 0)) return 'utf-16be';
  return undefined;
}

/** Reads UTF-8, or UTF-16 as Notepad saves it, and drops a BOM. Line endings stay as they are. */
export function decode(bytes: Buffer, path: string): string {
  const order = utf16Order(bytes);
  try {
    return (order ? new TextDecoder(order, { fatal: true }) : utf8).decode(bytes);
  } catch {
    const line = splitLines(bytes.toString()).findIndex((text) => text.includes('\uFFFD')) + 1 || 1;
    const message = 'This line is not valid UTF-8. Save the file as UTF-8.';
    throw new Refusal('unreadable', `${path} cannot be read.`, [{ code: 'encoding', message, path, line }]);
  }
}

export const splitLines = (text: string): string[] => text.split(text.includes('\r') ? /\r\n|\r|\n/ : '\n');

/** Applies edits that do not overlap. Every other byte stays. A line ends as the one it replaces, or else as the first. */
export function applyEdits(text: string, edits: LineEdit[]): string {
  const ending = /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
  const lines = text.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? ([] as string[]);
  const unterminated = text !== '' && !/[\r\n]$/.test(text);
  if (unterminated) lines.push(lines.pop() + ending);

  // From the bottom up, so that line numbers hold. Insertions at one line keep their order.
  for (const { line, remove, insert } of edits.toReversed().sort((a, b) => b.line - a.line || b.remove - a.remove)) {
    const own = (remove > 0 && /\r\n|\r|\n/.exec(lines[line - 1] ?? '')?.[0]) || ending;
    lines.splice(line - 1, remove, ...insert.map((each) => each + own));
  }
  const edited = lines.join('');
  return unterminated ? edited.replace(/(?:\r\n|\r|\n)$/, '') : edited;
}

/** In code points, as the protocol counts. */
export const lengthOf = (text: string): number => [...text].length;

export const plural = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;

export function listSome(items: string[], most = 5): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
