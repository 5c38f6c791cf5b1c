/** The one parser of Markdown bodies. It keeps line numbers, and knows what fences and comments hide. */

export interface BodyLine {
  /** In the whole file, from 1. */
  number: number;
  raw: string;
  /** The line without comments. */
  text: string;
  /** Inside a code fence, or one of its two delimiters. */
  fenced: boolean;
  /** It starts inside a comment that an earlier line opened. */
  commented: boolean;
}

export interface Section {
  title: string;
  line: number;
  lines: BodyLine[];
}

export interface Bullet {
  label: string;
  line: number;
  lastLine: number;
  /** The label with its wrapped lines. */
  wholeText: string;
}

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const BULLET = /^\s*-\s+(?:\[[ xX]\](?:\s+|$))?(.*)$/s;
export const HEADING = /^##\s/;

const isVisible = (line: BodyLine): boolean => !line.fenced && !line.commented;

/** "acceptance  criteria:" is still that section to a reader. The seal gate insists on the exact title. */
export const sameTitle = (a: string, b: string): boolean => a === b || foldTitle(a) === foldTitle(b);
const foldTitle = (title: string): string => title.toLowerCase().replace(/[\s:#*]+/g, '');

export class Body {
  readonly lines: BodyLine[] = [];
  readonly sections: Section[] = [];
  /** The line of a fence that runs to the end of the file. */
  readonly unclosedFence: number | undefined;

  /** `skip` is the number of lines that the frontmatter takes. */
  constructor(lines: string[], skip = 0) {
    const lastCommentEnd = lines.findLastIndex((line) => line.includes('-->'));
    let fence: { marker: string; line: number } | undefined;
    let inComment = false;

    for (let index = skip; index < lines.length; index++) {
      const raw = lines[index]!;
      const line: BodyLine = { number: index + 1, raw, text: raw, fenced: fence !== undefined, commented: inComment };
      const marker = inComment ? undefined : FENCE.exec(raw)?.[1];
      if (fence) {
        if (marker?.startsWith(fence.marker) && raw.trim() === marker) fence = undefined;
      } else if (marker) {
        fence = { marker, line: line.number };
        line.fenced = true;
      } else if (inComment || raw.includes('<!--')) {
        [line.text, inComment] = stripComments(raw, inComment, index < lastCommentEnd);
      }

      this.lines.push(line);
      const heading = isVisible(line) && HEADING.test(raw);
      if (heading) this.sections.push({ title: raw.slice(2).trim(), line: line.number, lines: [] });
      else this.sections.at(-1)?.lines.push(line);
    }
    this.unclosedFence = fence?.line;
  }

  /** Of repeated sections the last counts, since that is the one a baseline hashes. */
  section(title: string): Section | undefined {
    return this.sections.findLast((section) => sameTitle(section.title, title));
  }
}

/** Returns the rest of the line, and whether a comment is still open. One that nothing closes is ordinary text. */
function stripComments(raw: string, startsInside: boolean, closedLater: boolean): [string, boolean] {
  let text = '';
  let at = 0;
  for (let inside = startsInside; ; inside = !inside) {
    if (inside) {
      const end = raw.indexOf('-->', at);
      if (end === -1) return closedLater ? [text, true] : [text + raw.slice(at - '<!--'.length), false];
      at = end + '-->'.length;
    } else {
      const start = raw.indexOf('<!--', at);
      if (start === -1) return [text + raw.slice(at), false];
      text += raw.slice(at, start);
      at = start + '<!--'.length;
    }
  }
}

export const meaningfulText = (section: Section | undefined): string =>
  (section?.lines ?? [])
    .map((line) => line.text.trim())
    .filter(Boolean)
    .join('\n');

export const rawText = (section: Section | undefined): string =>
  (section?.lines ?? []).map(({ raw }) => raw).join('\n');

/** The line after a section's last text, where an addition belongs. */
export const endOf = (section: Section): number =>
  (section.lines.findLast((line) => line.raw.trim() !== '')?.number ?? section.line) + 1;

export function bulletsOf(section: Section | undefined): Bullet[] {
  const bullets: Bullet[] = [];
  let wrapping: Bullet | undefined;
  for (const { text, number, fenced } of section?.lines ?? []) {
    const label = fenced ? undefined : BULLET.exec(text)?.[1]!.trim();
    if (label) bullets.push((wrapping = { label, line: number, lastLine: number, wholeText: label }));
    else if (fenced || label === '' || text.trim() === '') wrapping = undefined;
    else if (wrapping) Object.assign(wrapping, { wholeText: `${wrapping.wholeText} ${text.trim()}`, lastLine: number });
  }
  return bullets;
}

/** Makes untrusted text safe to place in a body: none of its lines can become a heading, a fence or a comment. */
export const asProse = (text: string): string =>
  text
    .trim()
    .replace(/\r\n?/g, '\n')
    .replace(/^(\s{0,3})(?=#{1,6}(\s|$))|^([^\S\n]*)(?=```|~~~)/gm, '$1$3\\')
    .replaceAll('<!--', '<\\!--');

const outsideFences = (text: string, change: (line: string) => string): string => {
  const lines = text.split(/\r\n|\r|\n/);
  // Comments are masked, since one could hide a fence here and no longer hide it once escaped.
  const body = new Body(lines.map((line) => line.replaceAll('<!--', '')));
  return lines
    .map((line, index) =>
      body.lines[index]!.fenced && index + 1 < (body.unclosedFence ?? Infinity) ? line : change(line),
    )
    .join('\n');
};

/** Like `asProse`, but a closed fence stays as it is. Only for files whose readers know fences, which tickets' do not. */
export const asProseWithCode = (text: string): string =>
  outsideFences(text.trim(), (line) => line.replace(/\S.*/s, asProse));

/** Undoes either, for showing text as it was typed. */
export const fromProse = (text: string): string =>
  outsideFences(text, (line) => line.replace(/^(\s*)\\(?=#|```|~~~)/, '$1').replaceAll('<\\!--', '<!--'));
