import { Body } from '../../ledger/text/body';
import { splitLines } from '../../ledger/text/lines';

export interface Placeholder {
  line: number;
  what: string;
}

const UNFILLED =
  'pending|(?:none|nothing|not(?: known| decided)?) yet|undecided|to be (?:decided|determined|confirmed|filled in)|tb[ac]';

const SIGNS: [RegExp, string][] = [
  [/\bTODO\b/, 'TODO'],
  [/\bTBD\b/, 'TBD'],
  [/\|\s*pending\s*(?=\||$)|^\s*pending\s*\|/i, 'a pending cell'],
  [/^[\s>]*(?:[-*+]|\d+[.)])\s+\[ \]/, 'an open box'],
  [
    new RegExp(String.raw`(?:^[\s>]*(?:[-*+]|\d+[.)])?|[:|])[\s*_\x60]*(?:${UNFILLED})[\s*_\x60.…]*(?:\||$)`, 'i'),
    'an unfilled value',
  ],
];

/** What is left unresolved in a Markdown text, outside its fences. One that is never closed would hide the rest. */
export function placeholdersIn(text: string): Placeholder[] {
  if (text.trim() === '') return [{ line: 1, what: 'no text' }];
  const body = new Body(splitLines(text));
  const found = body.lines.flatMap(({ raw, number, fenced }) =>
    fenced
      ? []
      : SIGNS.flatMap(([sign, what]) => (sign.test(raw) ? { line: number, what } : [])).filter(
          ({ what }, at) => at === 0 || what !== 'an unfilled value',
        ),
  );
  return body.unclosedFence ? [...found, { line: body.unclosedFence, what: 'a fence that is never closed' }] : found;
}
