import { moveToDraft, type Revisable, type Revision } from '../core/lifecycle/revise';
import type { WritableLedger } from '../ledger/reader/ledger';
import { Catalog } from '../ledger/tickets/catalog';
import { stopAgents } from '../runtime/guard/stop-agents';

/** Returns a ticket to draft, once no agent is at work on it. */
export async function revise(ledger: WritableLedger, query: string, from: Revisable): Promise<Revision> {
  // A breaker moves a ticket from under its agent.
  for (const { id, state } of new Catalog(ledger).matching(query)) if (state === from) await stopAgents(ledger, id);
  return moveToDraft(ledger, query, from);
}
