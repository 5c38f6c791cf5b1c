import { moveToDraft, type Revisable, type Revision } from '../core/lifecycle/revise';
import { resealProblems, seal } from '../core/lifecycle/seal';
import { assertUnchanged, editTicket } from '../core/tickets/edit';
import { type TicketForm, withForm } from '../core/tickets/form';
import { refuseUnless } from '../core/tickets/gate-check';
import { strandedChecks } from '../core/tickets/sealing/moved-criteria';
import type { WritableLedger } from '../ledger/reader/ledger';
import { readBaseline } from '../ledger/records/baseline';
import { Catalog } from '../ledger/tickets/catalog';
import type { TicketFile } from '../ledger/tickets/ticket';
import { stopAgents } from '../runtime/guard/stop-agents';
import { putBack } from './put-back';

const SEALED_AND_OPEN = ['backlog', 'rejected', 'escalated', 'in-progress', 'in-review'] as const;

/** Returns a ticket to draft, once no agent is at work on it. Without `from`, it may be in any open state. */
export async function revise(ledger: WritableLedger, query: string, from?: Revisable): Promise<Revision> {
  const { id, name, state } = new Catalog(ledger).find(query, from ? [from] : SEALED_AND_OPEN);
  if (state === 'in-progress') await putBack(ledger, name);
  else await stopAgents(ledger, id);
  return moveToDraft(ledger, name, state === 'in-progress' ? 'backlog' : (state as Revisable | 'in-review'));
}

/** Changes a sealed ticket and seals it again. If the result could not be sealed, the ticket stays as it is. */
export async function editAndReseal(
  ledger: WritableLedger,
  query: string,
  change: Partial<TicketForm>,
  seen: Partial<TicketForm> = {},
): Promise<TicketFile> {
  const catalog = new Catalog(ledger);
  const ticket = catalog.open(query, SEALED_AND_OPEN);
  assertUnchanged(ticket, seen);
  const [edited, baseline] = [withForm(ticket, change), readBaseline(ledger, ticket.id)];
  // If criteria were moved by hand, the form has paired the checks with them by numbers that no longer hold.
  const isMispaired = change.criteria && baseline && strandedChecks(ticket, baseline).length > 0;
  refuseUnless(ticket, 'sealed again', [
    ...resealProblems(catalog, edited),
    ...(isMispaired ? strandedChecks(edited, baseline).map(({ problem }) => problem) : []),
  ]);
  await revise(ledger, ticket.name);
  await editTicket(ledger, ticket.name, change);
  return (await seal(ledger, ticket.name, { isDeliberate: true })).ticket;
}
