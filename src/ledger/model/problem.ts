/** Replaces `remove` lines, from the 1-based `line` on, with `insert`. */
export interface LineEdit {
  line: number;
  remove: number;
  insert: string[];
}

export interface Fix {
  title: string;
  edits: LineEdit[];
}

/** Something wrong at one place in one file. Gates, diagnostics, cards and refusals all speak in these. */
export interface Problem {
  code: string;
  /** Tells apart problems that share a released code. Nothing may go by the wording of a message. */
  cause?: 'yaml-syntax';
  message: string;
  /** Counted from 1. */
  line: number;
  /** Relative to the project. Left out when it is the file being looked at. */
  path?: string;
  /** The offending text on that line, when it is less than the whole line. */
  excerpt?: string;
  /** A warning never stops a move. */
  warning?: boolean;
  fix?: Fix;
}

export type RefusalCode =
  | 'usage'
  | 'no-ledger'
  | 'protocol'
  | 'not-found'
  | 'ambiguous'
  | 'wrong-state'
  | 'unreadable'
  | 'gate'
  | 'unproven'
  | 'conflict'
  | 'busy'
  | 'git'
  /** The work and the code that it should join no longer fit together. */
  | 'diverged'
  | 'set-up'
  | 'agent';

/** An expected "no". Its message names the cause and the fix; each door decides how to show it. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }
}

/** A refusal whose last sentence names a command. The editor leaves that out, and shows a button. */
export class AdvisedRefusal extends Refusal {
  constructor(
    code: RefusalCode,
    readonly reason: string,
    advice: string,
  ) {
    super(code, `${reason} ${advice}`);
  }
}

export const inFile = (path: string, problems: Problem[]): Problem[] =>
  problems.map((each) => ({ ...each, path: each.path ?? path }));

export const errorsIn = (problems: Problem[]): Problem[] => problems.filter((problem) => !problem.warning);

/** Two checks may find one fault. It is shown once, under both their names. */
export function withoutRepeats(problems: Problem[]): Problem[] {
  const merged = new Map<string, Problem>();
  for (const problem of problems) {
    const key = `${problem.path} ${problem.line} ${problem.message}`;
    const first = merged.get(key);
    const code = !first || first.code === problem.code ? problem.code : `${first.code}, ${problem.code}`;
    merged.set(key, { ...problem, code, fix: first?.fix ?? problem.fix });
  }
  return [...merged.values()];
}

export const replaceLine = (title: string, line: number, ...insert: string[]): Fix => ({
  title,
  edits: [{ line, remove: 1, insert }],
});
