/** How the board and `ct2 status` search. Nothing here touches Node, so the webviews share it. */

import type { Ticket } from '../../ledger/tickets/ticket';

const MOST_CHARACTERS = 50_000;

/** All that is searched beside the id. The section headings are left out, since every ticket has them. */
export function searchTextOf({ title, labels, touchedFiles, body }: Ticket): string {
  const lines = body.lines.flatMap(({ text }) => (text.startsWith('## ') ? [] : text || []));
  return [title, ...labels, ...touchedFiles, ...lines].join('\n').slice(0, MOST_CHARACTERS);
}

export const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

/** A ticket has to hold every word. The text is tested as it is, since folding ten thousand first would cost more. */
export function searchFor(typed: string): (id: string, text: string) => boolean {
  const tests = wordsOf(typed).map((each) => {
    // Input methods type full-width digits, and macOS may store an accent apart from its letter.
    const word = each.normalize('NFKC');
    const spellings = new Set([each, word, word.normalize('NFD')]);
    return {
      inText: new RegExp([...spellings].map(escapeRegExp).join('|'), 'i'),
      inId: new RegExp(escapeRegExp(word).replace(/^#/, '^'), 'i'),
    };
  });
  return (id, text) => tests.every(({ inText, inId }) => inId.test(id) || inText.test(text));
}
