/** What can be taken from a task's own words: its files, and the criteria and constraints that it lists. */

import { Body } from '../../ledger/text/body';
import { splitLines } from '../../ledger/text/lines';

const PART = String.raw`(?:[\w.@[\]-]{1,100}|\(\w{1,50}\))`;
const CODE_FILE = String.raw`(?<=\x60)[\w.-]{1,100}\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|cs|php|vue|s?css|html|sql|sh)(?=\x60)`;
/** Outside backticks, a bare name counts only for the kinds of file that no product is named like, as Node.js is. */
const FILE = new RegExp(
  String.raw`(?<=^|[\s\x60(])(?:${PART}(?:/${PART}){1,20}(?:\.\w{1,10}|/)|[\w.-]{1,100}\.(?:json|toml|ya?ml|md|txt|ini|cfg)|${CODE_FILE})` +
    String.raw`(?=$|[\s\x60),:;，。]|\.(?:\s|$))`,
  'g',
);
const AS_SOURCE =
  /\b(?:per|see|from|cf\.?|according to|based on|following|against|(?:defined|described|specified|listed|documented) in)[\s`(]+$/i;
const AS_TARGET = /\b(?:update|edit|write|create|add|revise|extend|fix|to)[\s`(]+$/i;
const SPEC_DOCUMENT = /(?:^|\/)(?:spec|plan|research|data-model|quickstart|requirements|design|tasks)\.md$/;

/** The files that a text says will change. A document that is only to be read is not among them. */
export function filesIn(texts: string[]): string[] {
  const files = texts.flatMap((text) =>
    [...text.matchAll(FILE)].flatMap(({ 0: file, index }) => {
      const before = text.slice(Math.max(0, index - 30), index);
      const isRead = SPEC_DOCUMENT.test(file)
        ? !AS_TARGET.test(before)
        : /\.(md|txt|ya?ml|json)$/.test(file) && AS_SOURCE.test(before);
      return isRead ? [] : file;
    }),
  );
  return [...new Set(files)];
}

export const LIST_ITEM = /^(?:[-*+•–]|\d+[.)])\s+(?:\[(.)\](\\?\*)?\s+)?(\S.*)$/s;

/** A heading, or a line that serves as one, and whatever follows its colon. */
const labelled = (names: string) =>
  new RegExp(String.raw`^(?:#{1,6}\s+)?[*_]*(?:\d+\.\s+)?(?:${names})[*_\s]*(?:[:：][*_\s]*(.*))?$`, 'is');
export const CRITERIA_LABEL = labelled(
  'acceptance(?: criteria)?|success criteria|definition of done|done when|criterios de aceptación|critères d.acceptation|akzeptanzkriterien|验收标准|受け?入れ?(?:基準|条件)|수용 기준',
);
const CONSTRAINTS_LABEL = labelled(
  '(?:technical |design )?constraints|restricciones|contraintes|约束(?:条件)?|制約(?:事項)?|제약 ?사항',
);
const EXCLUDED_LABEL = labelled('out of scope|non-goals');

function itemsUnder(label: RegExp, text: string): string[] {
  const items: string[] = [];
  let isInside = false;
  for (const { text: raw, fenced } of new Body(splitLines(text)).lines) {
    const line = raw.trim();
    if (fenced || line === '') continue;
    const item = LIST_ITEM.exec(line)?.[3];
    const start = label.exec(item ?? line);
    if (start?.[1]) items.push(start[1]);
    if (start) isInside = !start[1];
    else if (isInside && item) items.push(item);
    else if (isInside && /^\s/.test(raw) && items.length > 0) items.push(`${items.pop()} ${line}`);
    else isInside = false;
  }
  // spec-kit leaves these where nothing was filled in.
  return items.filter((item) => !/^\[.*\]$|NEEDS CLARIFICATION|^(N\/A|none)\.?$/i.test(item));
}

export const criteriaIn = (text: string): string[] => itemsUnder(CRITERIA_LABEL, text);

export const isProhibition = (text: string): boolean => /^(do not|don['’]t|must not|never|avoid)\b/i.test(text);

/** Those under a heading that says so. */
export const statedConstraints = (text: string): string[] => [
  ...itemsUnder(CONSTRAINTS_LABEL, text),
  ...itemsUnder(EXCLUDED_LABEL, text).map((item) => `Out of scope: ${item}`),
];

/** In one task's own text, an item such as "Do not change the API" is one too. */
export const constraintsIn = (text: string): string[] => [
  ...statedConstraints(text),
  ...splitLines(text)
    .flatMap((line) => LIST_ITEM.exec(line.trim())?.[3] ?? [])
    .filter(isProhibition),
];

/** A field that holds a list, or else paragraphs. */
export function itemsOf(text = ''): string[] {
  const items: string[] = [];
  let isOpen = false;
  for (const line of splitLines(text).map((each) => each.trim())) {
    const item = LIST_ITEM.exec(line)?.[3];
    if (item ?? (line && !isOpen)) items.push(item ?? line);
    else if (line) items.push(`${items.pop()} ${line}`);
    isOpen = line !== '';
  }
  return items.filter((item) => !/^#|[:：]\**$/.test(item));
}
