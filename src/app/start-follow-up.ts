import { mendedBy, startMerge } from '../core/git/checkouts/merge';
import type { StepReport } from '../core/git/files/step-report';
import { sealedFollowUp } from '../core/landing/follow-up';
import { Refusal } from '../ledger/model/problem';
import type { WritableLedger } from '../ledger/reader/ledger';
import { openTicket } from '../ledger/tickets/catalog';
import type { Ticket } from '../ledger/tickets/ticket';
import { startTicket } from './start-ticket';

/** Makes a done ticket's follow-up, seals it and starts it, for a person to work on. It can be run again at any stage. */
export async function startFollowUp(
  ledger: WritableLedger,
  done: Ticket,
): Promise<Partial<StepReport> & { ticket: Ticket }> {
  const followUp = await sealedFollowUp(ledger, done);
  if (followUp.state === 'in-progress') return { ...(await startMerge(ledger, followUp)), ticket: followUp };
  if (followUp.state !== 'backlog' && followUp.state !== 'rejected') return { ticket: followUp };
  const worktree = mendedBy(followUp) !== undefined;
  const { picked, passedOver, notes, warnings } = await startTicket(ledger, {
    query: followUp.name,
    start: true,
    worktree,
  });
  if (!picked) throw new Refusal('wrong-state', `${followUp.name} is sealed, but cannot be picked up.`, passedOver);
  return { ticket: openTicket(ledger, followUp.name), notes, warnings };
}
