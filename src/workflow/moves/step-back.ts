import type { Ledger } from '../../ledger/ledger';
import { paths } from '../../ledger/paths';
import { Refusal } from '../../ledger/problem';
import { stopClock } from '../../ledger/records/clock';
import { tipRecord, worktreeRecord } from '../../ledger/records/whereabouts';
import { settle, withLedgerLock } from '../../ledger/store/lock';
import type { Effect } from '../../ledger/store/journal';
import { moveTicket } from '../../ledger/store/move';
import { asProse } from '../../ledger/text/body';
import { listSome } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket, TicketFile } from '../../ledger/tickets/ticket';
import { obstacleIn } from '../checkout/obstacles';
import { park, uncommittedFiles } from '../checkout/parking';
import { openRepository } from '../proof/fingerprint';
import { stopAgents } from '../step-guard/stop-agents';
import { escalation, notice } from './notices';

export interface PutBackOptions {
  /** Park nothing. The changes here stay, as the ticket's work or as the user's own. */
  keep?: "ticket's" | "user's";
  /** Park these files, and leave the rest. */
  only?: string[];
}

/** Parks the uncommitted work of the ticket in progress. In a worktree of its own, it can stay where it is. */
export async function setWorkAside(
  ledger: Ledger,
  ticket: Ticket,
  { keep, only }: PutBackOptions = {},
): Promise<string[]> {
  await stopAgents(ledger, ticket.id);
  const git = await openRepository(ledger);
  if (!git) return [];
  const commit = ticket.branch && (await git.localBranch(ticket.branch));
  if (commit) tipRecord.write(ledger, ticket.id, { commit });
  if (keep || worktreeRecord.read(ledger, ticket.id) || (await uncommittedFiles(git)).length === 0) return [];
  const obstacle = await obstacleIn(git);
  if (obstacle) {
    const way = `"ct2 put-back ${ticket.id} --keep" parks nothing.`;
    throw new Refusal('git', `The work of ${ticket.id} cannot be parked. ${obstacle} ${way}`);
  }
  if (commit && (await git.currentBranch()) !== ticket.branch)
    return [`Nothing was parked: the changes here are not on ${ticket.branch}.`];
  const files = await park(ledger, git, ticket.id, only);
  return files.length > 0 ? [`Parked until ${ticket.id} is picked up again: ${listSome(files)}.`] : [];
}

/** Frees the slot, and parks the uncommitted work unless told to `keep` it. The branch, the ticks and the counters stay. */
export async function putBack(
  ledger: Ledger,
  query: string,
  options: PutBackOptions = {},
): Promise<{ ticket: TicketFile; notes: string[] }> {
  await settle(ledger);
  const notes = await setWorkAside(ledger, openTicket(ledger, query, ['in-progress']), options);
  return withLedgerLock(ledger, () => {
    const ticket = openTicket(ledger, query, ['in-progress']);
    const carried = paths.stamp(ticket.id, 'carried');
    const effects: Effect[] = [
      stopClock(ticket.id, 'started'),
      options.keep === "ticket's" ? { do: 'write', path: carried, text: '' } : { do: 'remove', path: carried },
    ];
    const log = `put-back ticket=${ticket.id} -> backlog`;
    return { ticket: moveTicket(ledger, ticket, { to: 'backlog', effects, log }), notes };
  });
}

export const afterRejection = (ledger: Ledger, ticket: Ticket): 'rejected' | 'escalated' =>
  ticket.round + 1 >= ledger.config.maxReviewRounds ? 'escalated' : 'rejected';

/** What every way out of review clears. */
export const endOfReview = ({ id, round }: Ticket): Effect[] => [
  stopClock(id, 'in-review'),
  { do: 'remove', path: paths.doneGateStamp(id, round) },
];

/** Ends a review that cannot end by itself. It spends the round, as a rejection does. */
export async function sendBack(ledger: Ledger, query: string, reason: string): Promise<TicketFile> {
  if (reason.trim() === '')
    throw new Refusal('usage', 'Give a --reason, so that whoever picks the ticket up knows what to do.');
  await settle(ledger);
  await stopAgents(ledger, openTicket(ledger, query, ['in-review']).id);
  return withLedgerLock(ledger, () => {
    const ticket = openTicket(ledger, query, ['in-review']);
    const to = afterRejection(ledger, ticket);
    const [from, subject, body] = ['ct2-send-back', `Sent back in round ${ticket.round}`, asProse(reason)];
    const message =
      to === 'escalated'
        ? escalation(ticket, from, `${subject}, the last one`, body)
        : notice(ticket, { from, to: 'ct2-forge', type: 'clarification', subject, body });
    const log = `send-back ticket=${ticket.id} -> ${to}`;
    return moveTicket(ledger, ticket, { to, fields: { verdict: to }, effects: [message, ...endOfReview(ticket)], log });
  });
}
