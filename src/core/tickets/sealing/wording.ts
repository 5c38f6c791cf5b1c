import { lengthOf } from '../../../ledger/text/lines';

const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

/**
 * Finds a pattern as whole words in any script, which `\b` alone does not: to it, "todoé" holds "todo".
 * The edges are tested apart, because Unicode classes make every pattern slow to compile.
 */
export function wholeWords(source: string, flags = 'gi'): (text: string) => RegExpExecArray | undefined {
  const pattern = new RegExp(`\\b(?:${source})\\b`, flags);
  const touches = (character = '') => character > '\x7f' && WORD_CHARACTER.test(character);
  return (text) => {
    for (const match of text.matchAll(pattern)) {
      if (!touches(text[match.index - 1]) && !touches(text[match.index + match[0].length])) return match;
    }
    return undefined;
  };
}

const findPlaceholder = wholeWords('tbd|fixme|placeholder|decide\\s+later');

/** "todo" is a word in Spanish and Portuguese, and in "todo list". It is a mark in capitals, or where it stands apart. */
const findTodo = wholeWords('TODO(?!\\.\\w)', 'g');
const LONE_TODO = /(?<=^\s*(?:[-*]\s+)?|[([:]\s*)todo(?=\s*(?:[:)\]]|\.?$))/i;

export const placeholderIn = (text: string): string | undefined =>
  (findPlaceholder(text) ?? findTodo(text) ?? LONE_TODO.exec(text))?.[0];

/** One character of Chinese, Japanese or Korean says about as much as three letters. */
export const substanceOf = (text: string): number =>
  lengthOf(text) + 2 * (text.match(/[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/g)?.length ?? 0);

export const placeholderAdvice = (word: string): string => `"${word}" reads as a placeholder. Decide it, or reword it.`;

const MIN_LABEL_LENGTH = 8;

/** Why a requirement, constraint or criterion says too little, if it does. */
export function weaknessOf(label: string): { message: string; excerpt: string } | undefined {
  const word = placeholderIn(label);
  if (word) return { message: placeholderAdvice(word), excerpt: word };
  if (substanceOf(label) >= MIN_LABEL_LENGTH && !/^(\?+|-+|\.+|decide\s*later)$/i.test(label)) return undefined;
  return {
    message: `"${label}" says too little to check. Write at least ${MIN_LABEL_LENGTH} characters of substance.`,
    excerpt: label,
  };
}
