import * as z from 'zod/mini';
import { stamp } from './whereabouts';

const Checks = z.record(z.string(), z.enum(['passed', 'failed', 'skipped', 'pending']));
export type Checks = z.infer<typeof Checks>;

/** Marks a ticket that was planned from an issue. Such a ticket has its own base, and is never squashed. */
export const autoplanRecord = stamp(
  'autoplan',
  z.object({
    base: z.string(),
    /** CI alone can satisfy the issue. */
    closes: z.boolean(),
    /** The gates, and what GitHub said when it was last asked. */
    gates: z.optional(Checks),
    checks: z.optional(Checks),
  }),
);
