import { openRepository } from '../core/git/files/fingerprint';
import { gitStateError } from '../core/git/files/git-state';
import { park, uncommittedFiles } from '../core/git/files/parking';
import { moveToBacklog } from '../core/lifecycle/step-back';
import { Refusal } from '../ledger/model/problem';
import type { WritableLedger } from '../ledger/reader/ledger';
import { tipRecord, worktreeRecord } from '../ledger/records/checkout-records';
import { listSome } from '../ledger/text/lines';
import { openTicket } from '../ledger/tickets/catalog';
import type { Ticket, TicketFile } from '../ledger/tickets/ticket';
import { stopAgents } from '../runtime/guard/stop-agents';

export interface PutBackOptions {
  /** Park nothing. The changes here stay, as the ticket's work or as the user's own. */
  keep?: "ticket's" | "user's";
  /** Park these files, and leave the rest. */
  only?: string[];
  /** The caller knows that no agent is at work on it. */
  isStopped?: boolean;
}

/** Parks the uncommitted work of the ticket in progress. In a worktree of its own, it can stay where it is. */
export async function setWorkAside(
  ledger: WritableLedger,
  ticket: Ticket,
  { keep, only, isStopped }: PutBackOptions = {},
): Promise<string[]> {
  if (!isStopped) await stopAgents(ledger, ticket.id);
  const git = await openRepository(ledger);
  if (!git) return [];
  const commit = ticket.branch && (await git.localBranch(ticket.branch));
  if (commit) tipRecord.write(ledger, ticket.id, { commit });
  if (keep || worktreeRecord.read(ledger, ticket.id) || (await uncommittedFiles(git)).length === 0) return [];
  const stateError = await gitStateError(git);
  if (stateError) {
    const way = `"ct2 put-back ${ticket.id} --keep" parks nothing.`;
    throw new Refusal('git', `The work of ${ticket.id} cannot be parked. ${stateError} ${way}`);
  }
  if (commit && (await git.currentBranch()) !== ticket.branch)
    return [`Nothing was parked: the changes here are not on ${ticket.branch}.`];
  const files = await park(ledger, git, ticket.id, only);
  return files.length > 0 ? [`Parked until ${ticket.id} is picked up again: ${listSome(files)}.`] : [];
}

/** Frees the slot, and parks the uncommitted work unless told to `keep` it. The branch, the ticks and the counters stay. */
export async function putBack(
  ledger: WritableLedger,
  query: string,
  options: PutBackOptions = {},
): Promise<{ ticket: TicketFile; notes: string[] }> {
  const notes = await setWorkAside(ledger, openTicket(ledger, query, ['in-progress']), options);
  return { ticket: await moveToBacklog(ledger, query, options.keep === "ticket's"), notes };
}
