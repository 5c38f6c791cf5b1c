/** One-line frontmatter values. They are text without escapes, since `"C:\new"` is a fine title and bad YAML. */

const COMMENT = /^\s+#/;

/** Where a value that opens with `"` closes, or -1. Quotes inside it are not escaped, so a comment decides. */
function closingDoubleQuote(raw: string): number {
  let quotes: number | undefined;
  const isPairedAfter = (inner: number) => ((quotes ??= raw.split('"').length - 1) - inner) % 2 === 0;
  for (let at = raw.indexOf('"', 1), inner = 0; at !== -1; at = raw.indexOf('"', at + 1), inner++) {
    const rest = raw.slice(at + 1);
    if (rest === '' || (inner % 2 === 0 && COMMENT.test(rest) && isPairedAfter(inner))) return at;
  }
  return raw.search(/"\s+#[^"]*$/);
}

export interface Scalar {
  value: string;
  /** The blank space and comment that follow the value. */
  comment: string;
}

/** `raw` is what follows the colon or dash, trimmed. */
export function readScalar(raw: string): Scalar {
  if (raw.startsWith('"')) {
    const close = closingDoubleQuote(raw);
    if (close > 0) return { value: raw.slice(1, close), comment: raw.slice(close + 1) };
  } else if (raw.startsWith("'")) {
    const quoted = /^'((?:[^']|'')*)'(\s+#.*)?$/s.exec(raw);
    if (quoted) return { value: quoted[1]!.replaceAll("''", "'"), comment: quoted[2] ?? '' };
  }
  // "#12 crashes" is a title, and "# later" is a comment.
  if (/^#(\s|$)/.test(raw)) return { value: '', comment: ` ${raw}` };
  const hash = raw.search(/\s#/);
  const value = hash === -1 ? raw : raw.slice(0, hash).trimEnd();
  return { value, comment: raw.slice(value.length) };
}

/**
 * Double quotes, which YAML and the reference both read. YAML takes no quote or backslash inside those, so such a text
 * is left bare where both read that, and otherwise gets single quotes, which the reference shows as part of it.
 */
export function quoteScalar(text: string): string {
  if (!/["\\]/.test(text)) return `"${text}"`;
  return /^[^\s\-?:,[\]{}#&*!|>'"%@`]/.test(text) && !/:\s|\s#|[:"\s]$/.test(text)
    ? text
    : `'${text.replaceAll("'", "''")}'`;
}

/** Bare where that reads back exactly. */
export const writeScalar = (text: string): string =>
  text !== '' && text === text.trim() && readScalar(text).value === text ? text : quoteScalar(text);

export const isNull = (value: string): boolean => /^(|null|none|~)$/i.test(value);
