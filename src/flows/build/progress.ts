import * as z from 'zod/mini';
import { paths } from '../../ledger/model/paths';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { stamp } from '../../ledger/records/checkout-records';
import type { Ticket } from '../../ledger/tickets/ticket';
import { StepLog, type Steps } from '../../runtime/step-log';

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
  built: z.optional(
    z.object({ fingerprint: z.string(), summary: z.string(), subject: z.optional(z.string()), met: z.array(z.int()) }),
  ),
  /** The messages that a finished build step has read. */
  heard: z.optional(z.array(z.string())),
  /** The blocked message in which its agent asked something. */
  question: z.optional(z.string()),
});
type ForgeState = z.infer<typeof ForgeState>;
export type Built = NonNullable<ForgeState['built']>;

/** Where release 0.1.0 kept it. */
const releasedRecord = stamp('forge', () => ForgeState);

const logOf = (ledger: Ledger, id: string) =>
  new StepLog<Steps & { round: ForgeState }>(ledger, `${paths.stepLogs}/${id}`);
const keyOf = ({ sealed, round }: Ticket): string => `${round} ${sealed}`;

/** How far forge has come in a ticket's round, so that it repeats no finished step after a kill. */
export function progressOf(ledger: Ledger, ticket: Ticket): ForgeState {
  const { id, sealed, round } = ticket;
  const known =
    ForgeState.safeParse(logOf(ledger, id).get('round', keyOf(ticket))).data ?? releasedRecord.read(ledger, id);
  return known?.sealed === sealed && known.round === round ? known : { sealed, round };
}

export function noteProgress(ledger: WritableLedger, ticket: Ticket, change: Partial<ForgeState>): void {
  const log = logOf(ledger, ticket.id);
  const isOnRecord = ForgeState.safeParse(log.get('round', keyOf(ticket))).success;
  log.set('round', keyOf(ticket), { ...(!isOnRecord && progressOf(ledger, ticket)), ...change });
}
