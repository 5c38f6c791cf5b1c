import matter from 'gray-matter';
import { parseDocument } from 'yaml';
import type { Problem } from '../model/problem';
import { isNull, readScalar } from './scalar';
import { KEY, limitBrokenBy, PLAIN_YAML } from './yaml-limits';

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
    const flow = field.raw.startsWith('[') ? readFlowList(field) : undefined;
    if (flow) return flow.map((value) => ({ value, line: field.line }));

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
  const document = parseDocument([`${key}: ${raw}`, ...nested].join('\n'), PLAIN_YAML);
  try {
    // Otherwise a key that is itself a map is written out as text, in exponential time.
    return document.errors.length > 0
      ? undefined
      : (document.toJS({ mapAsMap: true }) as Map<string, unknown>).get(key);
  } catch {
    // YAML takes a glob such as *.js for an alias.
    return undefined;
  }
}

function readFlowList(field: Field): string[] | undefined {
  const list = readYaml(field);
  if (Array.isArray(list) && list.every((item) => typeof item === 'string')) return list;
  const inner = /^\[(.*)\]$/.exec(readScalar(field.raw).value)?.[1];
  return inner?.split(',').map((item) => readScalar(item.trim()).value);
}
