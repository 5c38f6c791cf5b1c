/** The checkboxes of a Markdown file, each with what is indented under it. */

import { Body, type BodyLine } from '../../ledger/text/body';
import { splitLines } from '../../ledger/text/lines';
import { CRITERIA_LABEL, LIST_ITEM } from './free-text';

export interface Entry {
  /** Such as "T012" or "2.1". */
  key?: string;
  text: string;
  /** What stands between its brackets. */
  mark: string;
  /** Kiro marks these with a star. They are nearly always tests. */
  isOptional: boolean;
  /** It is ticked, and so is every box under it. */
  isFinished: boolean;
  /** The headings above it, and the prose under those. */
  background: string[];
  description: string[];
  boxes: string[];
  bullets: string[];
  code: string[];
}

export interface Prose {
  text: string;
  /** The whole line, if it is an item of a list. */
  bullet?: string;
  heading: string;
  /** The last entry above it. */
  after?: Entry;
}

const KEY = /^[*~]*(T\d+[a-z]?(?=[*\s:.])|\d+(?:\.[1-9]\d*)+(?=[*\s.])|\d+(?=\.\**\s))[*:.]*\s+(\S.*)$/s;
const keyIn = (item = ''): string | undefined => KEY.exec(item)?.[1];

const CANCELLED = String.raw`[([](?:cancell?ed|won['’]?t (?:do|fix))[)\]]`;
/** In the middle of a sentence, those words are part of the task. */
const STRUCK = new RegExp(String.raw`^~~.*~~|^[*_]*${CANCELLED}|${CANCELLED}[*_.\s]*$`, 'i');
export const isStruck = (text: string): boolean => STRUCK.test(text);

/** "2.5" numbers a task only in a list that counts that way. Otherwise it is the start of "2.5 seconds is too slow". */
function numbering(lines: string[]): (key: string) => boolean {
  const keys = new Set(
    lines.flatMap(
      (line) => keyIn(LIST_ITEM.exec(line)?.[3] ?? `${line.replace(/^#+\D*(\d+(?:\.\d+)*)/, '$1.')} x`) ?? [],
    ),
  );
  return (key) => {
    const [, parent, own] = /^(.*)\.(\d+)$/.exec(key) ?? [];
    if (!parent) return true;
    const nearby =
      own === '1'
        ? [parent, `${parent}.2`, `${Number(parent) + 1}.1`, `${Number(parent) - 1}.1`]
        : [`${parent}.1`, `${parent}.${Number(own) - 1}`, `${parent}.${Number(own) + 1}`];
    return nearby.some((each) => keys.has(each));
  };
}

/** A line under a task goes on with its sentence, or else describes it. */
const isWrapped = (text: string, line: string): boolean =>
  !/[.!?:。]\**$/.test(text) && (/^[\p{Ll}(`]/u.test(line) || /(,|\b(and|or|the|an?|of|with))$/.test(text));

class OutlineReader {
  readonly entries: Entry[] = [];
  readonly prose: Prose[] = [];
  private heading = '';
  private background: string[] = [];
  private open: { entry: Entry; indent: number; last?: string[]; listsCriteria?: boolean } | undefined;
  /** Whose criteria the next items are, under a label at the margin. */
  private owner: Entry | undefined;
  /** The last heading, while no task has followed it. */
  private bareHeading: string | undefined;

  constructor(private readonly isKey: (key: string) => boolean) {}

  private add(text: string, more: Partial<Entry> = {}): Entry {
    const entry = {
      text,
      mark: ' ',
      isOptional: false,
      isFinished: false,
      background: this.background,
      description: [],
      boxes: [],
      bullets: [],
      code: [],
      ...more,
    };
    this.entries.push(entry);
    [this.owner, this.bareHeading] = [undefined, undefined];
    return entry;
  }

  read(line: BodyLine, followsBlank: boolean): void {
    const [text, indent] = [line.text.trim(), line.text.search(/\S/)];
    if (this.open && indent <= this.open.indent) this.open = undefined;
    if (line.fenced) return void this.open?.entry.code.push(line.raw);
    const { open, owner } = this;
    const [, mark, star, item] = LIST_ITEM.exec(text) ?? [];
    const key = [keyIn(item)].find((each) => each && this.isKey(each));
    const parent = open?.entry ?? owner;
    const isSubtask =
      key !== undefined && (key.startsWith('T') || (!open?.listsCriteria && key.startsWith(`${parent?.key}.`)));
    if (item && mark && (!parent || isSubtask)) {
      const own = key ? (item.startsWith('~~') ? '~~' : '') + KEY.exec(item)![2]! : item;
      this.open = {
        entry: this.add(own, { key, mark, isOptional: Boolean(star), isFinished: /x/i.test(mark) }),
        indent,
      };
    } else if (open) this.readUnder(open, text, followsBlank);
    else if (owner && item) {
      // A heading that serves as a task is finished once all its boxes are ticked.
      owner.isFinished =
        /x/i.test(mark ?? '') && (owner.isFinished || (owner.mark === '#' && owner.boxes.length === 0));
      owner.boxes.push(item.replace(/^\d+[.)]\s+/, ''));
    } else this.readOutside(text, item);
  }

  private readUnder(open: NonNullable<OutlineReader['open']>, text: string, followsBlank: boolean): void {
    const { entry } = open;
    const [, mark, , item] = LIST_ITEM.exec(text) ?? [];
    const label = mark ? null : CRITERIA_LABEL.exec(item ?? text);
    if (label) {
      [open.listsCriteria, open.last] = [!label[1], undefined];
      if (label[1]) entry.boxes.push(label[1]);
    } else if (item) {
      if (mark === '-' || isStruck(item)) return void (open.last = []);
      if (/^[_*]/.test(item) && !mark) open.listsCriteria = false;
      (open.last = mark || open.listsCriteria ? entry.boxes : entry.bullets).push(
        mark ? item.replace(/^\d+[.)]\s+/, '') : item,
      );
      if (mark === ' ') entry.isFinished = false;
    } else if (open.last?.length && !followsBlank && !/^[_*]/.test(text)) open.last.push(`${open.last.pop()} ${text}`);
    else if (!followsBlank && entry.description.length === 0 && isWrapped(entry.text, text)) entry.text += ` ${text}`;
    else entry.description.push(text);
  }

  private readOutside(text: string, item: string | undefined): void {
    const { bareHeading, background } = this;
    if (CRITERIA_LABEL.test(text) && (bareHeading ?? this.entries.length > 0)) {
      // In "## Add a login page", followed by its criteria, the heading is the task.
      this.owner = bareHeading ? this.add(bareHeading.replace(/^#+\s+/, ''), { mark: '#' }) : this.entries.at(-1);
      return;
    }
    this.owner = undefined;
    if (/^#{1,6}\s/.test(text)) {
      // A subheading still stands under what its parent said.
      const isMinor = text.startsWith('###');
      this.background = [...(isMinor ? background.filter((each) => !each.startsWith('###')) : []), text];
      this.bareHeading = text;
      if (!isMinor) this.heading = text;
    } else if (text !== '---') {
      this.prose.push({ text: item ?? text, bullet: item && text, heading: this.heading, after: this.entries.at(-1) });
      if (background.length < MOST_BACKGROUND_LINES) this.background = [...background, text];
    }
  }
}

const MOST_BACKGROUND_LINES = 20;

/** A nested box is a task of its own only if it is numbered as one. `prose` is all that lies outside the tasks. */
export function outlineOf(markdown: string): { entries: Entry[]; prose: Prose[] } {
  const { lines } = new Body(splitLines(markdown));
  const numbered = lines
    .map(({ text }) => text.trim())
    .filter((text) => text.startsWith('#') || LIST_ITEM.exec(text)?.[1]);
  const reader = new OutlineReader(numbering(numbered));
  lines.forEach((line, at) => line.text.trim() !== '' && reader.read(line, lines[at - 1]?.raw.trim() === ''));
  return reader;
}
