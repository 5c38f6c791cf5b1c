/** What has to hold before untrusted text goes to a YAML parser. */
import { parseDocument, visit } from 'yaml';

export const MAX_YAML_BYTES = 64 * 1024;
const MAX_DEPTH = 16;
const MAX_GAP = 1000;

/** Every value is text. The other two are off because they take time in the square of the keys and of the errors. */
export const PLAIN_YAML = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false } as const;

export const KEY = /^(\w[\w-]*) ?:/;
/** Plain text to us, whatever YAML would make of the quotes and brackets inside it. */
const QUOTED_FIELD = /^\w[\w-]* ?:\s*(["']).*\1$/s;

/** Why a frontmatter block is not read, if it is not. */
export function limitBrokenBy(block: string): string | undefined {
  if (Buffer.byteLength(block) > MAX_YAML_BYTES) return 'The frontmatter is over 64 KiB. Move long text into the body.';
  if (hasLongGap(block)) return 'The frontmatter has over 1,000 blank characters in a row. Remove them.';
  if (depthOf(block) > MAX_DEPTH) return `The frontmatter is nested deeper than ${MAX_DEPTH} levels. Flatten it.`;
  if (usesAliases(block)) return 'The frontmatter uses YAML aliases, which are not read. Write the values out.';
  return undefined;
}

/** gray-matter takes time in the square of a gap's length. */
const hasLongGap = (block: string): boolean =>
  block.length > MAX_GAP && (block.match(/\s{2,}/g) ?? []).some((gap) => gap.length > MAX_GAP);

/** Measured on the text, because parsing deep YAML is itself the danger. */
export function depthOf(block: string): number {
  const indents: number[] = [];
  let deepest = 0;
  let brackets = 0;
  for (const line of block.split('\n')) {
    const indent = line.search(/\S/);
    if (indent === -1) continue;
    if (indent === 0 && KEY.test(line)) brackets = 0;
    while (indents.length > 0 && indents.at(-1)! >= indent) indents.pop();
    indents.push(indent);
    deepest = Math.max(deepest, indents.length + (/^\s*((?:- +){2,})/.exec(line)?.[1]!.split('-').length ?? 0));
    if (brackets === 0 && (QUOTED_FIELD.test(line) || !/(^|[:-])\s*[[{]/.test(line.trimStart()))) continue;
    for (const [bracket] of line.matchAll(/[[\]{}]/g)) {
      brackets = Math.max(0, brackets + ('[{'.includes(bracket) ? 1 : -1));
      deepest = Math.max(deepest, indents.length + brackets);
    }
  }
  return deepest;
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
