import { visit } from 'jsonc-parser';
import { Refusal } from '../model/problem';

const MAX_BYTES = 1024 * 1024;
const AROUND = 40;

/** Agents write these files and people paste them, and both make the same few mistakes. */
function hintFor(text: string): string {
  if (text.trimStart().startsWith('```')) return ' It is inside a Markdown fence: remove the ``` lines.';
  const outsideStrings = text.replace(/\\./gs, '').replace(/"[^"]*"/g, '""');
  const count = (brackets: RegExp) => outsideStrings.match(brackets)?.length ?? 0;
  if (/[“”‘’]/.test(outsideStrings)) return ' It has curly quotes: use straight double ones.';
  if (/,\s*[}\]]/.test(outsideStrings)) return ' It has a comma before a closing bracket: remove that.';
  if (/\/\/|\/\*/.test(outsideStrings)) return ' It has a comment, which JSON does not allow.';
  return count(/[{[]/g) === count(/[}\]]/g) ? '' : ' Its brackets do not pair up, so it may have been cut off.';
}

function placeOf(text: string): string {
  const errors: number[] = [];
  try {
    visit(text, { onError: (_, offset) => void errors.push(offset) }, { disallowComments: true });
  } catch {
    // It is nested too deeply to walk.
  }
  const [at = text.length] = errors;
  const lines = text.slice(0, at).split('\n');
  const excerpt = `${text.slice(Math.max(0, at - AROUND), at)}⟨here⟩${text.slice(at, at + AROUND)}`.replace(
    /\s+/g,
    ' ',
  );
  return `line ${lines.length}, column ${lines.at(-1)!.length + 1}: ${excerpt}`;
}

const MAX_DEPTH = 64;
const isTooDeep = (value: unknown, depth = 0): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth > MAX_DEPTH || Object.values(value).some((each) => isTooDeep(each, depth + 1)));

/** Parses a JSON object from outside. `what` names it in a refusal: "The spec". */
export function parseTypedJson(text: string, what: string, maxBytes = MAX_BYTES): Record<string, unknown> {
  const refuse = (reason: string) => new Refusal('unreadable', `${what} ${reason}`);
  if (Buffer.byteLength(text) > maxBytes) throw refuse(`is over ${maxBytes / 2 ** 20} MiB. Shorten it.`);
  if (text.trim() === '') throw refuse('is empty.');
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw refuse(`is not valid JSON.${hintFor(text)} The fault is at ${placeOf(text)}`);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw refuse('must be a JSON object, in { }.');
  if (isTooDeep(value)) throw refuse(`is nested deeper than ${MAX_DEPTH} levels. Flatten it.`);
  return value as Record<string, unknown>;
}
