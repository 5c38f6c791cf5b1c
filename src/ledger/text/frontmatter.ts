import matter from 'gray-matter';
import { parseDocument, visit } from 'yaml';
import type { Problem } from '../problem';
import { isNull, readScalar } from './scalar';

export interface Field {
  key: string;
  line: number;
  /** What follows the colon, trimmed. */
  raw: string;
  /** The lines that belong to it, as written. */
  nested: string[];
}

export interface Item {
  value: string;
  line: number;
}

const MAX_BYTES = 64 * 1024;
const MAX_DEPTH = 16;
const KEY = /^(\w[\w-]*) ?:/;
/** Plain text to us, whatever YAML would make of the quotes and brackets inside it. */
const QUOTED_FIELD = /^\w[\w-]* ?:\s*(["']).*\1$/s;
const LIST_ITEM = /^\s*-(?:\s+(.*))?$/s;
const isFiller = (line: string): boolean => /^\s*(#|$)/.test(line);

/** The one reader of frontmatter, for tickets, baselines, reviews and messages. It never throws. */
export class Frontmatter {
  /** In file order, repeated keys included. */
  readonly fields: Field[] = [];
  /** The lines of the two `---`, or 0. */
  readonly openLine: number = 0;
  readonly closeLine: number = 0;
  /** Why there are no fields. */
  readonly fault: Problem | undefined;

  constructor(lines: string[]) {
    const open = lines.findIndex((line) => line.trim() !== '');
    const close = lines.findIndex((line, index) => index > open && line.startsWith('---'));
    const refuse = (message: string): Problem => ({ code: 'frontmatter', message, line: open + 1 || 1 });

    if (open === -1) this.fault = refuse('The file is empty. Restore its text or start from the ticket template.');
    else if (lines[open]!.trim() !== '---') this.fault = refuse('The file must start with a line that is only "---".');
    else if (close === -1) this.fault = refuse('The frontmatter is never closed. End it with a "---" line.');
    else {
      [this.openLine, this.closeLine] = [open + 1, close + 1];
      const block = lines.slice(open + 1, close).join('\n');
      const limit = limitBrokenBy(block);
      if (limit) this.fault = refuse(limit);
      else this.fields = readFields(block, this.openLine);
    }
  }

  /** Of repeated keys the last counts, as in the reference. */
  field(key: string): Field | undefined {
    return this.fields.findLast((field) => field.key === key);
  }

  lineOf(key: string): number {
    return this.field(key)?.line ?? (this.openLine || 1);
  }

  /** The value as written, `null` included. */
  literal(key: string): string | undefined {
    const field = this.field(key);
    if (!field) return undefined;
    const folded = field.nested.length > 0 ? readYaml(field) : undefined;
    return typeof folded === 'string' ? folded.trim().replaceAll('\n', ' ') : readScalar(field.raw).value;
  }

  /** The value, unless it is missing, empty or null. */
  text(key: string): string | undefined {
    const value = this.literal(key);
    return value === undefined || isNull(value) ? undefined : value;
  }

  /** A block list, a flow list, or a scalar as a list of one. Empty items are kept. */
  list(key: string): Item[] {
    const field = this.field(key);
    if (!field) return [];
    const flow = field.raw.startsWith('[') ? (readYaml(field) ?? splitFlowList(field)) : undefined;
    if (Array.isArray(flow)) return flow.map((value) => ({ value: String(value), line: field.line }));

    const items = field.nested.flatMap((text, index) => {
      const item = LIST_ITEM.exec(text);
      return item ? [{ value: readScalar(item[1]?.trim() ?? '').value, line: field.line + index + 1 }] : [];
    });
    const scalar = items.length === 0 ? this.text(key) : undefined;
    return scalar === undefined ? items : [{ value: scalar, line: field.line }];
  }
}

function refuseCode(): never {
  throw new Error('Frontmatter is never run as code.');
}

function readFields(block: string, openLine: number): Field[] {
  const byLine = (text: string) => {
    const fields: Field[] = [];
    // The text starts with the end of the opening line.
    text.split('\n').forEach((line, index) => {
      const key = KEY.exec(line);
      if (key) fields.push({ key: key[1]!, line: openLine + index, raw: line.slice(key[0].length).trim(), nested: [] });
      else fields.at(-1)?.nested.push(line);
    });
    for (const { nested } of fields) nested.length = nested.findLastIndex(isNestedContent) + 1;
    return { fields };
  };
  // Passing options also turns gray-matter's cache off.
  const { data } = matter(`---\n${block}\n---`, { engines: { yaml: byLine, javascript: refuseCode } });
  return (data as { fields?: Field[] }).fields ?? [];
}

const isNestedContent = (line: string): boolean => /^[\s\-\]}]/.test(line) && !isFiller(line);

function readYaml({ key, raw, nested }: Field): unknown {
  const document = parseDocument([`${key}: ${raw}`, ...nested].join('\n'), { schema: 'failsafe' });
  try {
    return document.errors.length > 0 ? undefined : (document.toJS() as Record<string, unknown>)[key];
  } catch {
    // YAML takes a glob such as *.js for an alias.
    return undefined;
  }
}

function splitFlowList({ raw }: Field): string[] | undefined {
  const inner = /^\[(.*)\]$/.exec(readScalar(raw).value)?.[1];
  return inner?.split(',').map((item) => readScalar(item.trim()).value);
}

function limitBrokenBy(block: string): string | undefined {
  if (Buffer.byteLength(block) > MAX_BYTES) return 'The frontmatter is over 64 KiB. Move long text into the body.';
  if (depthOf(block) > MAX_DEPTH) return `The frontmatter is nested deeper than ${MAX_DEPTH} levels. Flatten it.`;
  if (usesAliases(block)) return 'The frontmatter uses YAML aliases, which are not read. Write the values out.';
  return undefined;
}

/** Measured on the text, because parsing deep YAML is itself the danger. */
function depthOf(block: string): number {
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
  visit(parseDocument(yaml, { schema: 'failsafe' }), {
    Value: (_, node) => void anchors.add(node.anchor),
    Alias: (_, alias) => void (found ||= anchors.has(alias.source)),
  });
  return found;
}
