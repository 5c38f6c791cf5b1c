/** What has to hold before untrusted text goes to a YAML parser. */
import { CST, Lexer, parseDocument, Parser, visit } from 'yaml';

export const MAX_YAML_BYTES = 64 * 1024;
const MAX_DEPTH = 16;
const MAX_GAP = 1000;

/** Every value is text. The other two are off because they take time in the square of the keys and of the errors. */
export const PLAIN_YAML = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false } as const;

export const KEY = /^(\w[\w-]*) ?:/;
/** Plain text to us, whatever YAML would make of the quotes and brackets inside it. */
const QUOTED_FIELD = /^\w[\w-]* ?:[ \t]*(["'])[^\n]*\1$/;

/** Why a frontmatter block is not read, if it is not. */
export function limitBrokenBy(block: string): string | undefined {
  if (Buffer.byteLength(block) > MAX_YAML_BYTES) return 'The frontmatter is over 64 KiB. Move long text into the body.';
  if (hasLongGap(block)) return 'The frontmatter has over 1,000 blank characters in a row. Remove them.';
  // Each field is read by itself, so a bracket that one leaves open is nothing to the next.
  if (block.split(/\n(?=\w[\w-]* ?:)/).some((field) => !QUOTED_FIELD.test(field) && isDeeperThan(MAX_DEPTH, field)))
    return `The frontmatter is nested deeper than ${MAX_DEPTH} levels. Flatten it.`;
  if (usesAliases(block)) return 'The frontmatter uses YAML aliases, which are not read. Write the values out.';
  return undefined;
}

/** gray-matter takes time in the square of a gap's length. */
const hasLongGap = (block: string): boolean =>
  block.length > MAX_GAP && (block.match(/\s{2,}/g) ?? []).some((gap) => gap.length > MAX_GAP);

/** Measured on the tokens, because building deep YAML is itself the danger. */
export function isDeeperThan(limit: number, yaml: string): boolean {
  // Each level takes one of these, and most text has too few to need a parser.
  if (yaml.split(/[[{?:-]/, limit + 2).length <= limit + 1) return false;
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(yaml)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > limit && parser.stack.filter(CST.isCollection).length > limit) return true;
  }
  return false;
}

function usesAliases(block: string): boolean {
  if (!/&\S/.test(block) || !block.includes('*')) return false;
  const yaml = block.replace(/^[^\n]+/gm, (line) => (QUOTED_FIELD.test(line) ? 'quoted:' : line));
  const anchors = new Set<string | undefined>();
  let found = false;
  visit(parseDocument(yaml, PLAIN_YAML), {
    Value: (_, node) => void anchors.add(node.anchor),
    Alias: (_, alias) => void (found ||= anchors.has(alias.source)),
  });
  return found;
}
