/** The checkboxes of a Markdown file, each with what is indented under it. */
import { Body } from '../../ledger/text/body';
import { splitLines } from '../../ledger/text/lines';

export interface Entry {
  /** Such as "T012" or "2.1". */
  key?: string;
  text: string;
  isTicked: boolean;
  /** The nearest heading above it, and the prose under that. */
  background: string[];
  boxes: string[];
  bullets: string[];
}

const ITEM = /^(?:[-*+•–]|\d+[.)])\s+(?:\[([ xX~-])\]\\?\*?\s+)?(\S.*)$/s;
const KEY = /^\**(T\d+[a-z]?(?=[*\s:.])|\d+(?:\.\d+)+(?=[*\s.])|\d+(?=\.\**\s))[*:.]*\s+(\S.*)$/s;

/** A nested box is a task of its own only if it is numbered. `prose` is all that lies outside the tasks. */
export function outlineOf(markdown: string): { entries: Entry[]; prose: string[] } {
  const [entries, prose]: [Entry[], string[]] = [[], []];
  let background: string[] = [];
  let open: { entry: Entry; indent: number; last?: string[] } | undefined;

  for (const line of new Body(splitLines(markdown)).lines) {
    const text = line.text.trim();
    const indent = line.text.search(/\S/);
    if (text === '') continue;
    if (open && indent <= open.indent) open = undefined;
    const [, box, item] = (line.fenced ? null : ITEM.exec(text)) ?? [];
    const [, key, rest] = KEY.exec(item ?? '') ?? [];

    if (item && box && (key || !open)) {
      const entry = { key, text: rest ?? item, isTicked: /x/i.test(box), background, boxes: [], bullets: [] };
      entries.push(entry);
      open = { entry, indent };
    } else if (open && item) (open.last = box ? open.entry.boxes : open.entry.bullets).push(item);
    else if (open?.last) open.last.push(`${open.last.pop()} ${text}`);
    else if (open) open.entry.text += ` ${text}`;
    else if (line.fenced) continue;
    else if (/^#{1,6}\s/.test(text)) {
      // A subheading still stands under what its parent said.
      background = [...(/^#{3}/.test(text) ? background.filter((each) => !each.startsWith('###')) : []), text];
    } else {
      prose.push(item ?? text);
      if (text !== '---') background = [...background, text];
    }
  }
  return { entries, prose };
}
