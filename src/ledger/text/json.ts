import { compareText } from '../model/vocabulary';

/** JSON as the protocol writes it: keys sorted, and ASCII only, since the reference splits lines at U+2028 too. */

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b)));
}

const escapeUnicode = (json: string): string =>
  json.replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const formatJson = (value: unknown): string => `${escapeUnicode(JSON.stringify(value, sortKeys, 2))}\n`;

/** For a large value whose keys are in order already. */
export const formatSortedJson = (value: unknown): string => `${escapeUnicode(JSON.stringify(value, null, 2))}\n`;

/** One line, with a space after each comma and colon. */
export const formatJsonLine = (value: unknown): string =>
  escapeUnicode(JSON.stringify(value, sortKeys, 1).replace(/,\n */g, ', ').replace(/\n */g, ''));

/** Undefined for anything but a JSON object. */
export function parseObject(text: string | undefined): Record<string, unknown> | undefined {
  if (!text) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value && !Array.isArray(value) ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}
