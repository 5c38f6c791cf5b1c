import { isMap, isNode, parseDocument } from 'yaml';
import { paths } from '../model/paths';
import { Refusal } from '../model/problem';
import type { WritableLedger } from '../reader/ledger';
import { replaceFile } from '../store/disk';

function withSetting(text: string, [block, key]: [string, string?], value: string, lineBreak: string): string {
  const document = parseDocument(text, { uniqueKeys: false });
  const [parent, node] = [document.get(block, true), document.getIn(key ? [block, key] : [block], true)];
  const splice = (from: number, to: number, insert: string) => text.slice(0, from) + insert + text.slice(to);
  if (isNode(node)) {
    const [from, to] = node.range!;
    const gap = text[from - 1] === ':' ? ' ' : '';
    return splice(from, from + text.slice(from, to).trimEnd().length, gap + value);
  }
  if (key && isMap(parent)) {
    const [start] = parent.range!;
    const indent = text.slice(text.lastIndexOf('\n', start) + 1, start);
    return parent.flow
      ? splice(start + 1, start + 1, `${key}: ${value}${parent.items.length > 0 ? ', ' : ''}`)
      : splice(start, start, `${key}: ${value}${lineBreak}${indent}`);
  }
  const entry = key ? `${lineBreak}  ${key}: ${value}` : ` ${value}`;
  if (isNode(parent)) return splice(parent.range![0], parent.range![1], entry + (parent.comment ? ' ' : ''));
  return `${text}${/(^|\n)$/.test(text) ? '' : lineBreak}${block}:${entry}${lineBreak}`;
}

/** Writes one setting, such as `agents.default`, and leaves every other line of harness.yaml as it is. */
export function saveSetting(ledger: WritableLedger, name: string, value: unknown): void {
  const text = ledger.read(paths.config);
  const [keys, written] = [name.split('.') as [string, string?], JSON.stringify(value)];
  const edited = withSetting(text ?? '', keys, written, text?.includes('\r\n') ? '\r\n' : '\n');
  const { errors, contents } = parseDocument(edited, { uniqueKeys: false });
  if (errors.length > 0 || !isMap(contents))
    throw new Refusal('usage', `${paths.config} could not be edited safely. Set ${name} to ${written} there by hand.`);
  replaceFile(ledger, paths.config, edited, text);
}
