import { type Command, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import path from 'node:path';
import { syncAndBackup } from '../../features/github/sync-and-backup';
import { describeMissing, missingRecords, RESTORE_OR_FORGET } from '../../ledger/backup/missing';
import type { RefusalCode } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { openLedger } from '../../ledger/reader/locate';
import { openForWriting } from '../../ledger/store/lock';
import { note, noteProblems, warn } from './output';

/** Every command starts out with `--json`. */
export type BaseCommand = Command<[], { json?: true }>;

export interface CommandSpec {
  summary: string;
  examples: string[];
  /** Where the protocol gives this command another exit code than the usual one. */
  exits?: Partial<Record<RefusalCode | 'missing-argument', number>>;
  /** The protocol's defaults for `ct2-NAME`, where `ct2 NAME` works them out. */
  launcherArgs?: string[];
  define(command: BaseCommand): unknown;
}

export const PROJECT_DIR = ['[project-dir]', 'the project; by default, the one that holds the current folder'] as const;
export const PROJECT_DIR_OPTION = ['--project-dir <dir>', PROJECT_DIR[1]] as const;
export const TICKET = ['<ticket>', 'an id, a file name, or the start of one'] as const;

export const carryOption = () =>
  new Option('--carry', 'take unrelated uncommitted changes along into the ticket').conflicts('park');
export const parkOption = () => new Option('--park', 'set unrelated uncommitted changes aside');
export const changesOf = ({ carry, park }: { carry?: true; park?: true }) => (carry ? 'carry' : park && 'park');

/** The editor passes what a person typed as a file, since VS Code expands `${…}` in a task's arguments. */
export const textOf = (ledger: Ledger, text: string | undefined, file: string | undefined): string =>
  (file ? ledger.read(path.resolve(file)) : text) ?? '';

let opened: Ledger | undefined;

/** The folder that the paths in a refusal are relative to. */
export const currentProject = (): string => opened?.project ?? process.cwd();

export function ledgerIn(folder?: string): Ledger {
  opened = openLedger(folder);
  noteProblems(opened.project, opened.config.problems);
  return opened;
}

export const writableLedgerIn = (folder?: string): WritableLedger => openForWriting(ledgerIn(folder));

/** What follows every command. None of it can fail one. With `remind`, it names the records that have been deleted. */
export async function finishUp({ publish, remind }: { publish: boolean; remind: boolean }): Promise<void> {
  if (!opened) return;
  const { notes, warnings } = await syncAndBackup(opened, { publish });
  notes.forEach(note);
  warnings.forEach(warn);
  const missing = remind ? missingRecords(opened) : [];
  if (missing.length > 0) note(`${describeMissing(missing)} ${RESTORE_OR_FORGET}`);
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
