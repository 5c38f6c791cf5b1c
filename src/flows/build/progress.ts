import * as z from 'zod/mini';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { stamp } from '../../ledger/records/checkout-records';
import type { Ticket } from '../../ledger/tickets/ticket';

const ForgeState = z.object({
  sealed: z.string(),
  round: z.int(),
  /** The fingerprint of the code before forge touched it in this round. */
  start: z.optional(z.string()),
  /** The fingerprint before a build step whose end has not been seen. */
  step_from: z.optional(z.string()),
  /** The files that changed during its build steps. */
  edited: z.optional(z.array(z.string())),
  /** Its checks have been seen to start in a fresh checkout. */
  probed: z.optional(z.boolean()),
  heard_doubts: z.optional(z.boolean()),
  /** The last build step, and the fingerprint that it left. */
  built: z.optional(z.object({ fingerprint: z.string(), summary: z.string(), met: z.array(z.int()) })),
  /** The blocked message in which its agent asked something. */
  question: z.optional(z.string()),
});
type ForgeState = z.infer<typeof ForgeState>;
export type Built = NonNullable<ForgeState['built']>;

const record = stamp('forge', () => ForgeState);

/** How far forge has come in a ticket's round, so that it repeats no finished step after a kill. */
export function progressOf(ledger: Ledger, { id, sealed, round }: Ticket): ForgeState {
  const known = record.read(ledger, id);
  return known?.sealed === sealed && known.round === round ? known : { sealed, round };
}

export const noteProgress = (ledger: WritableLedger, ticket: Ticket, change: Partial<ForgeState>): void =>
  record.write(ledger, ticket.id, { ...progressOf(ledger, ticket), ...change });
