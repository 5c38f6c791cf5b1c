import { mendedBy, startMerge } from '../core/git/checkouts/merge';
import type { StepReport } from '../core/git/files/step-report';
import { sealedFollowUp } from '../core/landing/follow-up';
import { type Problem, Refusal } from '../ledger/model/problem';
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
  const refusal = (problems: Problem[], cause = '') =>
    new Refusal(
      'wrong-state',
      `${cause}The follow-up is sealed, and "ct2 pickup --ticket ${followUp.id} --start" starts it.`,
      problems,
    );
  const worktree = mendedBy(followUp) !== undefined;
  const { picked, passedOver, notes, warnings } = await startTicket(ledger, {
    query: followUp.name,
    start: true,
    worktree,
  }).catch((error: unknown) => {
    throw error instanceof Refusal ? refusal(error.problems, `${error.message} `) : error;
  });
  if (!picked) throw refusal(passedOver);
  return { ticket: openTicket(ledger, followUp.name), notes, warnings };
}
