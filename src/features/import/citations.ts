/** Kiro's `requirements.md` numbers the criteria under each requirement, and its tasks cite them as "N.M", in any language. */

import { splitLines } from '../../ledger/text/lines';
import { CRITERIA_LABEL } from './free-text';

/** In italics, bold or brackets at the end of a line, or a line by itself. */
const CITATION = new RegExp(
  String.raw`(?:^|\s)([_*(（]*)(\p{L}[\p{L} ]{0,30})[_*]*[:：][_*\s]*(\S[^_*)）]{0,300})[_*)）.]*$`,
  'u',
);
const KNOWN_LABEL = /requi|exigen|anforder|validat|требован|需求|要件|要求|요구/i;
const OTHER_LABEL = /depend|block|estimat|priorit|hour|point|phase|version|依赖|依存|의존/i;

export function numberedCriteria(requirements: string): Map<string, string> {
  const criteria = new Map<string, string>();
  let [requirement, open]: (string | undefined)[] = [];
  for (const line of splitLines(requirements)) {
    if (/^#{1,3}\s/.test(line) && !CRITERIA_LABEL.test(line))
      requirement = /\d+/.exec(line)?.[0].replace(/^0+(?=\d)/, '');
    const [, number, text] = /^(?:\d+\.(?=\d))?(\d+)[.)]?\s+(\S.*)$/s.exec(line) ?? [];
    if (requirement && text) criteria.set((open = `${requirement}.${number}`), text);
    else if (/^\S/.test(line)) open = undefined;
    else if (open) criteria.set(open, `${criteria.get(open)} ${line.trim()}`.trim());
  }
  return criteria;
}

/** The numbers that a line cites, and the line without them. */
export function citationIn(line: string): { numbers: string[]; rest: string } {
  const found = CITATION.exec(line.slice(-400));
  const [whole = '', marks, label = '', cited = ''] = found ?? [];
  const isList = () => marks?.startsWith('_') && !OTHER_LABEL.test(label) && /^[\d.\s,，、]+$/.test(cited);
  if (!found || !/\d/.test(cited) || !(KNOWN_LABEL.test(label) ? marks || whole === line : isList()))
    return { numbers: [], rest: line };
  const numbers = [...cited.matchAll(/(\d+)\.(\d+)\s*[-–]\s*\1\.(\d{1,2})\b|\d+(?:\.\d+)?/g)].flatMap(
    ([one, group, from, to]) =>
      group
        ? Array.from({ length: Math.max(0, Number(to) - Number(from) + 1) }, (_, at) => `${group}.${Number(from) + at}`)
        : one,
  );
  return { numbers, rest: line.slice(0, line.length - whole.length).trim() };
}
