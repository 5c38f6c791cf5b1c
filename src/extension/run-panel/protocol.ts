import * as z from 'zod/mini';
import type { RunView } from '../../flows/supervisor/view';

export interface ShownRun extends RunView {
  outcome: string;
  cost: string;
  /** Where it stands, once it is no longer running. */
  handoff: string[];
  /** What its agents are doing, such as "Building". */
  doing: string[];
  /** When `spentMs` was true, in milliseconds since the epoch. */
  at: number;
}

export interface ToRunPanel {
  /** Absent until the project has a run. */
  run?: ShownRun;
  readOnly?: string;
}

export const FromRunPanel = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['ready', 'start', 'pause', 'resume', 'stop', 'plan']) }),
  z.object({ kind: z.literal('ticket'), id: z.string() }),
]);
export type FromRunPanel = z.infer<typeof FromRunPanel>;
