import { parseObject } from '../ledger/text/json';

/** Each failed start costs a scan, so output that is all open braces must not get one for each. */
const MOST_FALSE_STARTS = 500;

function endOfObject(text: string, start: number): number | undefined {
  let [depth, inString] = [0, false];
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString && character === '\n') return undefined;
    else if (inString) at += Number(character === '\\');
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return at + 1;
  }
  return undefined;
}

/** The last whole JSON object in any text, be it on one line, on many, or in a fence. */
export function lastJsonObject(text: string): Record<string, unknown> | undefined {
  const opening = /\{\s*"/g;
  let last: Record<string, unknown> | undefined;
  for (let misses = 0, match; misses < MOST_FALSE_STARTS && (match = opening.exec(text));) {
    const end = endOfObject(text, match.index);
    const found = end === undefined ? undefined : parseObject(text.slice(match.index, end));
    if (found) [last, opening.lastIndex] = [found, end!];
    else misses++;
  }
  return last;
}
