import type { NewTicket } from '../../core/tickets/create';

/** A piece of work as another tool keeps it. */
export interface ForeignTask {
  /** What its own tool calls it, such as "TASK-7", "T012" or "2.1". It may have no name. */
  key?: string;
  isFinished: boolean;
  /** It was given up, which leaves it out as a finished one is. */
  isCancelled?: boolean;
  /** Keys. */
  dependsOn: string[];
  draft: NewTicket;
}

export interface Source {
  /** The file or folder, by its absolute path. */
  path: string;
  tasks: ForeignTask[];
  /** What could not be read, and why. */
  warnings: string[];
}

/** The statuses of other tools. */
export const isFinishedStatus = (status = ''): boolean => /^(done|completed?|closed|finished|archived)$/i.test(status);
export const isCancelledStatus = (status = ''): boolean =>
  /^(cancell?ed|won['’]?t[ -]?(do|fix)|rejected|obsolete|abandoned|dropped|duplicate|tombstone)$/i.test(status);

/** Real lists pass 1 MiB, the limit of a ticket. */
export const MAX_SOURCE_BYTES = 64 * 1024 * 1024;
