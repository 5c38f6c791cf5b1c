/** The checkboxes of a Markdown file, each with what is indented under it. */
import { Body } from '../../ledger/text/body';
import { splitLines } from '../../ledger/text/lines';

export interface Entry {
  /** Such as "T012" or "2.1". */
  key?: string;
  text: string;
  /** It is ticked, and so is every box under it. */
  isFinished: boolean;
  /** The headings above it, and the prose under those. */
  background: string[];
  boxes: string[];
  bullets: string[];
  code: string[];
}

export interface Prose {
  text: string;
  heading: string;
  /** The last entry above it. */
  after?: Entry;
}

const ITEM = /^(?:[-*+•–]|\d+[.)])\s+(?:\[(.)\]\\?\*?\s+)?(\S.*)$/s;
const KEY = /^\**(T\d+[a-z]?(?=[*\s:.])|\d+(?:\.[1-9]\d*)+(?=[*\s.])|\d+(?=\.\**\s))[*:.]*\s+(\S.*)$/s;

/** A nested box is a task of its own only if it is numbered. `prose` is all that lies outside the tasks. */
export function outlineOf(markdown: string): { entries: Entry[]; prose: Prose[] } {
  const [entries, prose]: [Entry[], Prose[]] = [[], []];
  let [heading, background] = ['', [] as string[]];
  let open: { entry: Entry; indent: number; last?: string[] } | undefined;

  for (const line of new Body(splitLines(markdown)).lines) {
    const [text, indent] = [line.text.trim(), line.text.search(/\S/)];
    if (text === '') continue;
    if (open && indent <= open.indent) open = undefined;
    const [, box, item] = ITEM.exec(text) ?? [];
    const [, key, rest] = KEY.exec(item ?? '') ?? [];
    const isTicked = box?.toLowerCase() === 'x';

    if (line.fenced) open?.entry.code.push(line.raw);
    else if (item && box && (key || !open)) {
      const entry = { key, text: rest ?? item, isFinished: isTicked, background, boxes: [], bullets: [], code: [] };
      entries.push(entry);
      open = { entry, indent };
    } else if (open && item) {
      (open.last = box ? open.entry.boxes : open.entry.bullets).push(item);
      if (box && !isTicked) open.entry.isFinished = false;
    } else if (open?.last) open.last.push(`${open.last.pop()} ${text}`);
    else if (open) open.entry.text += ` ${text}`;
    else if (/^#{1,6}\s/.test(text)) {
      // A subheading still stands under what its parent said.
      const isMinor = text.startsWith('###');
      background = [...(isMinor ? background.filter((each) => !each.startsWith('###')) : []), text];
      if (!isMinor) heading = text;
    } else if (text !== '---') {
      prose.push({ text: item ?? text, heading, after: entries.at(-1) });
      background = [...background, text];
    }
  }
  return { entries, prose };
}
