import { type Command, InvalidArgumentError } from '@commander-js/extra-typings';
import type { Ledger } from '../ledger/ledger';
import { openLedger } from '../ledger/locate';
import type { RefusalCode } from '../ledger/problem';
import { noteProblems } from './output';

/** Every command starts out with `--json`. */
export type BaseCommand = Command<[], { json?: true }>;

export interface CommandSpec {
  summary: string;
  examples: string[];
  /** Where the protocol gives this command another exit code than the usual one. */
  exits?: Partial<Record<RefusalCode | 'missing-argument', number>>;
  define(command: BaseCommand): unknown;
}

export const PROJECT_DIR = ['[project-dir]', 'the project; by default, the one that holds the current folder'] as const;
export const PROJECT_DIR_OPTION = ['--project-dir <dir>', PROJECT_DIR[1]] as const;
export const TICKET = ['<ticket>', 'an id, a file name, or the start of one'] as const;

let project: string | undefined;

/** The folder that the paths in a refusal are relative to. */
export const currentProject = (): string => project ?? process.cwd();

export function ledgerIn(folder?: string): Ledger {
  const ledger = openLedger(folder);
  project = ledger.project;
  noteProblems(project, ledger.config.problems);
  return ledger;
}

export function failIf(failed: boolean): void {
  if (failed) process.exitCode = 1;
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function integer(text: string): number {
  if (/^-?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

/** Takes `3` or `AC3`. */
export function criterionNumbers(text: string, earlier: number[] = []): number[] {
  const number = /^(?:AC)?(\d+)$/i.exec(text)?.[1];
  if (number) return [...earlier, Number(number)];
  throw new InvalidArgumentError('Name a criterion by its number, such as 2 or AC2.');
}
