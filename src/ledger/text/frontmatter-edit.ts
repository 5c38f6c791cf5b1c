import { type LineEdit, Refusal } from '../model/problem';
import { type Field, Frontmatter } from './frontmatter';
import { applyEdits, splitLines } from './lines';
import { readScalar, writeScalar } from './scalar';

/** Text as it is to be written, a block list, or a map of which only the named keys are set. */
export type FieldValue = string | string[] | FieldMap;
export interface FieldMap {
  [key: string]: FieldValue;
}

/** Where the protocol's template has a key that a ticket may lack. */
const PLACED_AFTER: Record<string, string> = {
  pr: 'branch',
  'duration-bounce-count': 'review-round',
  'total-attempts': 'duration-bounce-count',
  'depends-on': 'touched-files',
};

const INDENT = '  ';
const indentOf = (line: string): string => /^\s*/.exec(line)![0];
const isMap = (value: FieldValue): value is FieldMap => typeof value === 'object' && !Array.isArray(value);

function render(key: string, value: FieldValue, indent = ''): string[] {
  if (typeof value === 'string') return [`${indent}${key}: ${value}`];
  const deeper = indent + INDENT;
  const nested = isMap(value)
    ? Object.entries(value).flatMap(([inner, each]) => render(inner, each, deeper))
    : value.map((item) => `${deeper}- ${writeScalar(item)}`);
  return [`${indent}${key}:`, ...nested];
}

/** The keys one level inside a field. */
function childrenOf(parent: Field): Field[] {
  const children: Field[] = [];
  let level: string | undefined;
  parent.nested.forEach((text, index) => {
    const key = /^(\s+)([\w-]+):(.*)$/s.exec(text);
    level ??= key?.[1];
    if (!key || key[1] !== level) children.at(-1)?.nested.push(text);
    else children.push({ key: key[2]!, line: parent.line + index + 1, raw: key[3]!.trim(), nested: [] });
  });
  for (const { nested } of children) nested.length = nested.findLastIndex((text) => !/^\s*(#|$)/.test(text)) + 1;
  return children;
}

function editField(lines: string[], field: Field, value: FieldValue): LineEdit[] {
  const written = lines[field.line - 1]!;
  const whole = { line: field.line, remove: field.nested.length + 1 };
  if (typeof value === 'string') {
    const [, head, gap] = /^([^:]*:)(\s*)/.exec(written)!;
    const { value: old, comment } = readScalar(field.raw);
    if (field.nested.length === 0 && old === value) return [];
    return [{ ...whole, insert: [`${head}${gap || ' '}${value}${comment}`] }];
  }

  const children = isMap(value) ? childrenOf(field) : [];
  if (!isMap(value) || children.length === 0 || readScalar(field.raw).value !== '') {
    return [{ ...whole, insert: render(field.key, value, indentOf(written)) }];
  }
  const indent = indentOf(lines[children[0]!.line - 1]!);
  return Object.entries(value).flatMap(([key, each]) => {
    const child = children.find((candidate) => candidate.key === key);
    if (child) return editField(lines, child, each);
    return [{ line: whole.line + whole.remove, remove: 0, insert: render(key, each, indent) }];
  });
}

export function editsToSet(lines: string[], front: Frontmatter, key: string, value: FieldValue): LineEdit[] {
  // The reference reads the last of repeated keys and writes the first, so all of them are kept in step.
  const fields = front.fields.filter((field) => field.key === key);
  if (fields.length > 0) return fields.flatMap((field) => editField(lines, field, value));
  const anchor = front.field(PLACED_AFTER[key] ?? '');
  const line = anchor ? anchor.line + anchor.nested.length + 1 : front.closeLine;
  return [{ line, remove: 0, insert: render(key, value) }];
}

/** Sets fields by splicing their lines. Comments, order, quoting and every other key stay byte for byte. */
export function setFields(text: string, fields: FieldMap): string {
  return Object.entries(fields).reduce((edited, [key, value]) => {
    const lines = splitLines(edited);
    const front = new Frontmatter(lines);
    if (front.fault) throw new Refusal('unreadable', front.fault.message);
    return applyEdits(edited, editsToSet(lines, front, key, value));
  }, text);
}

/** A new file: frontmatter, a blank line and a body. Fields without a value are left out. */
export function renderDocument(fields: Record<string, string | undefined>, body: string): string {
  const head = Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : render(key, value)));
  return ['---', ...head, '---', '', body, ''].join('\n');
}
