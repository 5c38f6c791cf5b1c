/** The sealed baseline. Its hashes must equal the reference's, so sections are found here exactly as it finds them. */
import { paths } from '../model/paths';
import { Refusal } from '../model/problem';
import type { Ledger } from '../reader/ledger';
import { Body } from '../text/body';
import { Frontmatter } from '../text/frontmatter';
import { renderDocument } from '../text/frontmatter-edit';
import { splitLines } from '../text/lines';
import { ParsedOnce } from '../text/parsed-once';
import { parseTimestamp, sha256 } from '../text/stamps';
import { type Binding, readBindings } from '../tickets/criteria';
import { SECTIONS, type Ticket } from '../tickets/ticket';

export const SEALED_SECTIONS = [
  { title: SECTIONS.requirements, key: 'requirements-sha256' },
  { title: SECTIONS.constraints, key: 'constraints-sha256' },
  { title: SECTIONS.criteria, key: 'acceptance-criteria-sha256' },
  { title: SECTIONS.verification, key: 'verification-sha256' },
] as const;
export type SealedSection = (typeof SEALED_SECTIONS)[number];
export type Hashes = Partial<Record<SealedSection['key'], string>>;

/** Python's blank space, which is not JavaScript's. */
const BLANK = '[\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000]';
const IS_BLANK = new RegExp(BLANK);
const LEADING_BLANKS = new RegExp(`^${BLANK}+`);
const HEADING = new RegExp(`^##(${BLANK}|$)`);
const TICK = new RegExp(`^(${BLANK}*-${BLANK}*\\[)[xX]\\]`);
// eslint-disable-next-line no-control-regex
const LINE_BREAK = /[\n\v\f\x1c-\x1e\x85\u2028\u2029]/;

function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && IS_BLANK.test(text[end - 1]!)) end--;
  return text.slice(0, end);
}

const trim = (text: string): string => trimEnd(text).replace(LEADING_BLANKS, '');

/** A section as the reference sees it: fences and comments hide nothing. */
export interface HashedSection {
  line: number;
  /** The first line after it. */
  endLine: number;
  text: string;
}

export type HashedSections = Map<string, HashedSection>;

export function hashedSections(lines: string[]): HashedSections {
  const headings: { title: string; index: number; start: number }[] = [];
  for (let index = 0; index < lines.length; index++) {
    if (!lines[index]!.startsWith('##') || !HEADING.test(lines[index]!)) continue;
    const heading = { title: trim(lines[index]!.slice(2)), index };
    // A bare "##" takes the next line with text as its title.
    while (heading.title === '' && index + 1 < lines.length) heading.title = trim(lines[++index]!);
    headings.push({ ...heading, start: index + 1 });
  }
  return new Map(
    headings.map(({ title, index, start }, position) => {
      const end = headings[position + 1]?.index ?? lines.length;
      return [title, { line: index + 1, endLine: end + 1, text: trim(lines.slice(start, end).join('\n')) }];
    }),
  );
}

/** The lines that are hashed: no blank space at their ends, and no ticks. */
export const normalisedLines = (text: string): string[] =>
  text.split(LINE_BREAK).map((line) => trimEnd(line).replace(TICK, '$1 ]'));

const sectionsToSeal = (sections: HashedSections) =>
  SEALED_SECTIONS.filter(({ title }) => title !== SECTIONS.verification || sections.has(title)).map((sealed) => ({
    ...sealed,
    text: sections.get(sealed.title)?.text ?? '',
  }));

const hashOf = (text: string): string => sha256(`${normalisedLines(text).join('\n')}\n`);

const hashesOfSections = (sections: HashedSections): Hashes =>
  Object.fromEntries(sectionsToSeal(sections).map(({ key, text }) => [key, hashOf(text)]));

export const hashesOf = (lines: string[]): Hashes => hashesOfSections(hashedSections(lines));

export const differingSections = (a: Hashes, b: Hashes): SealedSection[] =>
  SEALED_SECTIONS.filter(({ key }) => a[key] !== b[key]);

export function renderBaseline(ticket: Ticket, now: string, { proofRequired = false } = {}): string {
  const fields = {
    ticket: ticket.stem,
    timestamp: now,
    'source-sealed': ticket.front.field('sealed') ? ticket.front.literal('sealed') || 'null' : 'pending',
    ...hashesOf(ticket.lines),
    proof: proofRequired ? 'required' : undefined,
  };
  const sections = sectionsToSeal(hashedSections(ticket.lines)).map(({ title, text }) => `## ${title}\n\n${text}`);
  return renderDocument(fields, sections.join('\n\n'));
}

export class Baseline {
  readonly lines: string[];
  readonly hashes: Hashes;
  readonly proofRequired: boolean;
  readonly timestamp: string | undefined;
  /** It was written for a ticket that had been sealed earlier. */
  readonly isBackfilled: boolean;
  /** Sections whose text no longer matches the hash beside it. */
  readonly tampered: SealedSection[];
  readonly sections: HashedSections;
  /** Of the text as it stands here, which `hashes` should equal. */
  private readonly actual: Hashes;
  private boundCommands: Binding[] | undefined;

  constructor(
    readonly path: string,
    text: string,
  ) {
    this.lines = splitLines(text);
    const front = new Frontmatter(this.lines);
    this.hashes = Object.fromEntries(
      SEALED_SECTIONS.flatMap(({ key }) => (front.text(key) ? [[key, front.text(key)]] : [])),
    );
    this.proofRequired = front.text('proof') === 'required';
    this.timestamp = front.text('timestamp');
    this.isBackfilled = parseTimestamp(front.text('source-sealed')) !== undefined;
    this.sections = hashedSections(this.lines);
    this.actual = hashesOfSections(this.sections);
    this.tampered = differingSections(this.hashes, this.actual);
  }

  /** The hashes of a ticket's sections. Most are letter for letter as they stand here, and need no hashing again. */
  hashesOfLive(sections: HashedSections): Hashes {
    const hashed = sectionsToSeal(sections).map(({ key, title, text }) => [
      key,
      text === this.sealedText(title) ? this.actual[key] : hashOf(text),
    ]);
    return Object.fromEntries(hashed) as Hashes;
  }

  sealedText(title: string): string | undefined {
    return this.sections.get(title)?.text;
  }

  /** Taken from the hashed text only. Run none of them if the baseline was tampered with. */
  get bindings(): Binding[] {
    const section = ['## Verification', ...splitLines(this.sealedText(SECTIONS.verification) ?? '')];
    return (this.boundCommands ??= readBindings(new Body(section).sections[0]));
  }
}

const parsed = new ParsedOnce<Baseline>();

/** An unreadable baseline comes back empty, which counts as tampered. */
export function readBaseline(ledger: Ledger, id: string): Baseline | undefined {
  const path = paths.baseline(id);
  try {
    const text = ledger.read(path);
    return text === undefined ? undefined : parsed.of(path, text, () => new Baseline(path, text));
  } catch (error) {
    if (error instanceof Refusal) return new Baseline(path, '');
    throw error;
  }
}
