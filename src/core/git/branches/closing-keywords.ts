/** How GitHub ties text to an issue. */
import type { Address } from '../../../system/gh';

const REFERENCE = String.raw`(?:[\w.-]+/[\w.-]+)?#\d|GH-\d|https?://\S+/(?:issues|pull)/\d`;
/** Wider than GitHub's rule, which has any letter case and an optional colon: markup between the two counts here too. */
const CLOSING = new RegExp(
  String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=[\s:*_\`<[(]*(?:issue\s+)?(?:${REFERENCE}))`,
  'gi',
);

export const hasClosingKeyword = (text: string): boolean => text.search(CLOSING) >= 0;

export const withoutClosingKeywords = (text: string): string => text.replace(CLOSING, 'Refs');

/** `#57` and another repository's `#5` are not 5. */
export function mentions(text: string, { host, owner, name, number }: Address): boolean {
  const [site, repository] = [host, `${owner}/${name}`].map((each) => each.replaceAll('.', '\\.'));
  const starts = [`(?<![\\w/&-])(?:${repository})?#`, '\\bGH-', `//${site}/${repository}/issues/`];
  return new RegExp(`(?:${starts.join('|')})${number}\\b`, 'i').test(text);
}
