import { paths } from '../model/paths';
import { inFile, type Problem, Refusal } from '../model/problem';
import { isOneOf, type Side, SIDES, type Verdict, VERDICTS } from '../model/vocabulary';
import type { Ledger } from '../reader/ledger';
import { Body, type BodyLine, fromProse, type Section } from '../text/body';
import { Frontmatter } from '../text/frontmatter';
import { splitLines } from '../text/lines';
import { ParsedOnce } from '../text/parsed-once';
import { readScalar } from '../text/scalar';
import type { Ticket } from '../tickets/ticket';

export const REVIEW_SECTIONS = {
  summary: 'Summary',
  grades: 'Acceptance Criteria Check',
  findings: 'Issues Found',
  recommendation: 'Recommendation',
} as const;

export const SEVERITIES = ['BLOCKING', 'WARNING'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const reviewerOf = (side: Side): string => `ct2-lens-${side}`;
export const otherSide = (side: Side): Side => (side === 'cc' ? 'cx' : 'cc');

export interface Grade {
  ac: number;
  pass: boolean;
  line: number;
}

export interface Finding {
  severity: Severity;
  title: string;
  detail: string;
  /** The place in the code that it is about. */
  file?: string;
  line?: number;
}

/** A finding as it stands in a sidecar. */
export interface WrittenFinding extends Finding {
  headingLine: number;
}

const GRADE = /^ {0,3}-\s+AC(\d+):\s*(?:(pass|fail)(?![\p{L}\p{N}_-]))?/iu;
const LIKE_A_GRADE = /^ {0,3}(?:[-*+•–]|\d+[.)])\s+[*`]*AC ?\d+[*`]* ?:/i;
const PLACE = /^(file):\s*(\S.*)$|^(line):\s*(\d+)(?:\s*[-–]\s*\d+)?\s*$/;
const FINDING = /^###\s+\[(BLOCKING|WARNING)\][ \t]*(\S.*)$/s;
const LIKE_A_FINDING = /^#{2,6}\s*\**(?:\[(?:blocking|warning)\]|(?:blocking|warning)\**:)/i;

/** One side's review of one round. */
export class Sidecar {
  readonly front: Frontmatter;
  readonly body: Body;
  readonly grades: Grade[] = [];
  /** Lines that start like a grade and give neither pass nor fail. */
  readonly unclearGrades: number[] = [];
  readonly findings: WrittenFinding[];

  constructor(
    readonly path: string,
    readonly side: Side,
    readonly round: number,
    readonly text: string,
    readonly unreadable?: Problem,
  ) {
    const lines = splitLines(text);
    this.front = new Frontmatter(lines);
    this.body = new Body(lines, this.front.closeLine);
    this.findings = readFindings(this.body.lines);
    for (const { text, number, fenced } of gradesSection(this.body)?.lines ?? []) {
      const grade = fenced ? null : GRADE.exec(text);
      if (grade?.[2]) this.grades.push({ ac: Number(grade[1]), pass: grade[2].toLowerCase() === 'pass', line: number });
      else if (!fenced && LIKE_A_GRADE.test(text)) this.unclearGrades.push(number);
    }
  }

  get verdict(): Verdict | undefined {
    const verdict = this.front.text('verdict');
    return isOneOf(VERDICTS, verdict) ? verdict : undefined;
  }

  get blockers(): WrittenFinding[] {
    return this.findings.filter(({ severity }) => severity === 'BLOCKING');
  }

  get missingSections(): string[] {
    return Object.values(REVIEW_SECTIONS)
      .map((title) => `## ${title}`)
      .filter((heading) => !this.text.includes(heading));
  }

  /** Errors make it invalid, so that it decides nothing. */
  problemsFor(ticket: Ticket): Problem[] {
    const fault = this.unreadable ?? this.front.fault;
    if (fault) return inFile(this.path, [fault]);
    const problems: Problem[] = [];
    const report = (line: number, message: string, warning?: true) =>
      problems.push({ code: 'sidecar', path: this.path, line, message, warning });
    const expect = (key: string, allowed: readonly string[], wanted = allowed.join(' or ')) => {
      const value = this.front.literal(key) ?? '';
      if (!allowed.includes(value)) report(this.front.lineOf(key), `${key} must be ${wanted}, not "${value}".`);
    };

    expect('ticket', [ticket.id, ticket.stem, ticket.name], ticket.stem);
    expect('reviewer', [reviewerOf(this.side)]);
    expect('round', [String(this.round)]);
    expect('verdict', VERDICTS);
    if (!this.front.text('timestamp'))
      report(this.front.lineOf('timestamp'), 'timestamp must hold the time of the review.');
    for (const heading of this.missingSections) report(this.front.closeLine, `The section "${heading}" is missing.`);
    for (const { ac, pass, line } of this.verdict === 'approved' ? this.grades : []) {
      if (!pass) report(line, `An approval cannot grade AC${ac} as failed. Reject, or change the grade.`);
    }
    for (const line of this.unclearGrades)
      report(line, 'This grade is neither "pass" nor "fail" in the form "- AC1: pass", so it is not counted.', true);
    for (const { text, number, fenced } of this.body.lines) {
      if (!fenced && LIKE_A_FINDING.test(text) && !FINDING.test(text))
        report(
          number,
          'This is not counted as a finding. Write "### [BLOCKING] title" or "### [WARNING] title".',
          true,
        );
    }
    if (this.grades.length > 0 && this.grades.length !== ticket.criteria.length) {
      report(this.grades[0]!.line, `${this.grades.length} of ${ticket.criteria.length} criteria are graded.`, true);
    }
    return problems;
  }
}

/** The protocol is content with a heading that only starts with the title, so the grades under one must count. */
const gradesSection = (body: Body): Section | undefined =>
  body.section(REVIEW_SECTIONS.grades) ??
  body.sections.findLast(({ title }) => title.startsWith(REVIEW_SECTIONS.grades));

function readFindings(lines: BodyLine[]): WrittenFinding[] {
  const findings: WrittenFinding[] = [];
  let current: WrittenFinding | undefined;
  let hasDetail = false;
  for (const { text, raw, number, fenced } of lines) {
    const heading = fenced ? null : FINDING.exec(text);
    const place = current && !hasDetail ? PLACE.exec(text) : null;
    const key = place?.[1] ?? place?.[3];
    if (heading) {
      current = { severity: heading[1] as Severity, title: heading[2]!.trim(), detail: '', headingLine: number };
      findings.push(current);
      hasDetail = false;
    } else if (!fenced && /^#{2,3}\s/.test(text)) current = undefined;
    else if (current && key === 'file' && !current.file)
      current.file = readScalar(place![2]!.trim()).value.replaceAll('`', '');
    else if (current && key === 'line' && !current.line) current.line = Number(place![4]) || undefined;
    else if (current) {
      current.detail += `${raw}\n`;
      hasDetail ||= raw.trim() !== '';
    }
  }
  return findings.map((finding) => ({
    ...finding,
    title: fromProse(finding.title),
    detail: fromProse(finding.detail.trim()),
  }));
}

const parsed = new ParsedOnce<Sidecar>();

export function readSidecar(ledger: Ledger, id: string, side: Side, round: number): Sidecar | undefined {
  const path = paths.sidecar(id, side, round);
  try {
    const text = ledger.read(path);
    return text === undefined ? undefined : parsed.of(path, text, () => new Sidecar(path, side, round, text));
  } catch (error) {
    if (error instanceof Refusal) return new Sidecar(path, side, round, '', error.problems[0]);
    throw error;
  }
}

/** The reviews that are in for a round, cc first. */
export const readSidecars = (ledger: Ledger, id: string, round: number): Sidecar[] =>
  SIDES.flatMap((side) => readSidecar(ledger, id, side, round) ?? []);

export function parseSidecarName(name: string): { id: string; side: Side; round: number } | undefined {
  const parts = /^(\d+)-(cc|cx)-r(0|[1-9]\d*)\.md$/.exec(name);
  return parts ? { id: parts[1]!, side: parts[2] as Side, round: Number(parts[3]) } : undefined;
}
