import type { NewTicket } from '../../core/tickets/create';

/** A piece of work as another tool keeps it. */
export interface ForeignTask {
  /** What its own tool calls it, such as "TASK-7", "T012" or "2.1". It may have no name. */
  key?: string;
  isFinished: boolean;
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
