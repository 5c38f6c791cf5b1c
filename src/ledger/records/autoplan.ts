import * as z from 'zod/mini';
import type { Ledger, WritableLedger } from '../reader/ledger';
import { stamp } from './checkout-records';

const checksSchema = () => z.record(z.string(), z.enum(['passed', 'failed', 'skipped', 'pending']));
export type Checks = z.infer<ReturnType<typeof checksSchema>>;

/** Marks a ticket that was planned from an issue. Such a ticket has its own base, and is never squashed. */
export const autoplanRecord = stamp('autoplan', () =>
  z.object({
    base: z.string(),
    /** CI alone can satisfy the issue. */
    closes: z.boolean(),
    /** The issue, for as long as its run has the building to itself. */
    held_for: z.optional(z.int()),
    /** The gates, and what GitHub said when it was last asked. */
    gates: z.optional(checksSchema()),
    checks: z.optional(checksSchema()),
  }),
);

/** Why no other command may have agents build this ticket. It would pass by the run's gates. */
export function autoplanHold(ledger: Ledger, id: string): string | undefined {
  const issue = autoplanRecord.read(ledger, id)?.held_for;
  return issue
    ? `It is autoplan's. "ct2 autoplan ${issue}" goes on with it, and "ct2 auto stop" lets go of it.`
    : undefined;
}

export function amendAutoplan(
  ledger: WritableLedger,
  id: string,
  change: Partial<ReturnType<typeof autoplanRecord.read>>,
): void {
  const record = autoplanRecord.read(ledger, id);
  if (record) autoplanRecord.write(ledger, id, { ...record, ...change });
}
