import { isTicketName } from '../model/listing';
import { baseName, folderOf, idOf, paths } from '../model/paths';
import { inFile, type Problem, Refusal } from '../model/problem';
import { isOneOf, PRIORITIES, type Priority, type State, STATES } from '../model/vocabulary';
import type { Ledger } from '../reader/ledger';
import { Body } from '../text/body';
import { Frontmatter, type Item } from '../text/frontmatter';
import { splitLines } from '../text/lines';
import { isNull } from '../text/scalar';
import { type Binding, type Criterion, readBindings, readCriteria, type StrayBox } from './criteria';

/** What a ticket's place and name say, with nothing read. */
export interface TicketFile {
  state: State;
  name: string;
  id: string;
  path: string;
}

export const ticketFile = (state: State, name: string): TicketFile => ({
  state,
  name,
  id: idOf(name),
  path: `${paths.state(state)}/${name}`,
});

export const SECTIONS = {
  requirements: 'Requirements',
  constraints: 'Constraints',
  context: 'Context',
  criteria: 'Acceptance Criteria',
  verification: 'Verification',
} as const;

const CONFLICT_MARKER = /^(<{7}|>{7})( |$)/;

/** A ticket's text, parsed. A broken one still has a name, a place and a `fault`. */
export class Ticket implements TicketFile {
  readonly state: State;
  readonly name: string;
  readonly id: string;
  readonly path: string;
  readonly lines: string[];
  readonly front: Frontmatter;
  readonly body: Body;
  readonly criteria: Criterion[];
  readonly strayBoxes: StrayBox[];
  /** Why it cannot be treated as a ticket. No command edits or moves such a file. */
  readonly fault: Problem | undefined;

  constructor(
    file: TicketFile,
    readonly text: string,
    unreadable?: Problem,
  ) {
    ({ state: this.state, name: this.name, id: this.id, path: this.path } = file);
    this.lines = splitLines(text);
    this.front = new Frontmatter(this.lines);
    this.body = new Body(this.lines, this.front.closeLine);
    ({ criteria: this.criteria, strayBoxes: this.strayBoxes } = readCriteria(this.body.section(SECTIONS.criteria)));
    this.fault = unreadable ?? this.mergeConflict() ?? this.front.fault ?? this.badRound();
  }

  get stem(): string {
    return this.name.replace(/\.md$/, '');
  }

  get title(): string {
    return this.front.literal('title') || this.stem;
  }

  /** An absent or unknown priority ranks as low. */
  get priority(): Priority {
    const priority = this.front.text('priority')?.toLowerCase();
    return isOneOf(PRIORITIES, priority) ? priority : 'low';
  }

  get round(): number {
    return this.counter('review-round');
  }

  get sealed(): string {
    return this.front.text('sealed') ?? '';
  }

  get branch(): string | undefined {
    const branch = this.front.text('branch');
    // Old templates hold a stub.
    return branch && !/^feat\/0+-?$/.test(branch) ? branch : undefined;
  }

  /** The reason given for working without a plan. */
  get planExemption(): string | undefined {
    const reason = this.front.text('plan-exempt');
    return reason && !/^(false|no|#.*)$/i.test(reason) ? reason : undefined;
  }

  get touchedFiles(): string[] {
    return this.front.list('touched-files').flatMap(({ value }) => (isNull(value) ? [] : value));
  }

  get labels(): string[] {
    return this.front.list('labels').flatMap(({ value }) => (isNull(value) ? [] : value));
  }

  /** Its place among the tickets of its priority, if somebody has moved it. */
  get order(): string | undefined {
    return /^\d+$/.exec(this.front.text('order') ?? '')?.[0];
  }

  get dependencies(): Item[] {
    return this.front.list('depends-on').filter(({ value }) => !isNull(value));
  }

  /** As written in the ticket. What runs comes from the baseline. */
  get bindings(): Binding[] {
    return readBindings(this.body.section(SECTIONS.verification));
  }

  /** Counted as a person would count them, stray boxes included. */
  get progress(): { total: number; checked: number } {
    const boxes = [...this.criteria, ...this.strayBoxes.filter(({ label }) => label !== '')];
    return { total: boxes.length, checked: boxes.filter(({ checked }) => checked).length };
  }

  counter(key: 'review-round' | 'duration-bounce-count' | 'total-attempts'): number {
    return Math.max(0, Math.trunc(Number(this.front.text(key)))) || 0;
  }

  /** Where to point when a section is at fault: its heading, or the end of the file if it is missing. */
  lineOfSection(title: string): number {
    return this.body.section(title)?.line ?? this.lines.findLastIndex((line) => line.trim() !== '') + 1;
  }

  private mergeConflict(): Problem | undefined {
    if (!this.text.includes('<<<<<<<') && !this.text.includes('>>>>>>>')) return undefined;
    const isFenced = (index: number) => this.body.lines[index - this.front.closeLine]?.fenced;
    const line = this.lines.findIndex((text, index) => CONFLICT_MARKER.test(text) && !isFenced(index)) + 1;
    const message = 'A merge conflict was left in this file. Resolve it and remove the markers.';
    return line > 0 ? { code: 'merge_conflict', message, line } : undefined;
  }

  private badRound(): Problem | undefined {
    const round = this.front.text('review-round') ?? '0';
    const message = `review-round must be a whole number from 0, not "${round}".`;
    return /^\d{1,6}$/.test(round)
      ? undefined
      : { code: 'review_round', message, line: this.front.lineOf('review-round') };
  }
}

/** Undefined when the file has gone. An unreadable one comes back broken. */
export function readTicket(ledger: Ledger, file: TicketFile): Ticket | undefined {
  try {
    const text = ledger.read(file.path);
    return text === undefined ? undefined : new Ticket(file, text);
  } catch (error) {
    if (error instanceof Refusal) return new Ticket(file, '', error.problems[0]);
    throw error;
  }
}

export function assertWhole(ticket: Ticket): Ticket {
  if (!ticket.fault) return ticket;
  throw new Refusal('unreadable', `${ticket.name} cannot be read as a ticket.`, inFile(ticket.path, [ticket.fault]));
}

export function ticketFileAt(path: string): TicketFile | undefined {
  const state = STATES.find((each) => paths.state(each) === folderOf(path));
  return state && isTicketName(baseName(path)) ? ticketFile(state, baseName(path)) : undefined;
}
