/** Monaco and the terminal draw spaces as no-break spaces. */
export const plain = (text) => text.replaceAll('\u00a0', ' ');

/** A string matches as a part of the text; a regular expression as it says. */
export const matches = (text, wanted) => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text));
