/** A person's verdict, for one side or both, carried as far as it goes. */

import type { StepReport } from '../core/git/files/step-report';
import { hasMovedOn, movedOnNotice } from '../core/lifecycle/withdraw';
import { readDraft, saveDraft, startDraft, withVerdict } from '../core/reviews/draft';
import { publicationProblems, publishReview } from '../core/reviews/publish';
import { assertPerson } from '../core/tickets/person';
import { baseName, paths } from '../ledger/model/paths';
import { AdvisedRefusal, errorsIn, Refusal, type Problem } from '../ledger/model/problem';
import { SIDE_NAMES, SIDES, type Side, type Verdict } from '../ledger/model/vocabulary';
import { Ledger, type WritableLedger } from '../ledger/reader/ledger';
import { readSidecars, Sidecar } from '../ledger/records/sidecar';
import { Catalog } from '../ledger/tickets/catalog';
import { Ticket, type TicketFile } from '../ledger/tickets/ticket';
import { conclude } from './conclude-review';
import { sendBack } from './send-back';

export interface HandReview {
  sides: Side[];
  verdict: Verdict;
  /** What was checked, or what has to change. */
  reason?: string;
  /** Carry the verdict to the pull request, where the configuration asks for that. */
  publish?: boolean;
}

/** The reviews that a ticket still waits for. */
export const openSides = (ledger: Ledger, { id, round }: Ticket): Side[] =>
  SIDES.filter((side) => !ledger.exists(paths.sidecar(id, side, round)));

/** An approval of code that is no longer on the branch would be spent for nothing. */
export async function assertApprovable(ledger: Ledger, ticket: Ticket): Promise<void> {
  if (await hasMovedOn(ledger, ticket))
    throw new AdvisedRefusal('gate', movedOnNotice(ticket.id), `"ct2 submit ${ticket.id}" submits it again.`);
}

/** The draft as it would be published. It refuses one that contradicts its verdict. */
export function finishedReview(ledger: Ledger, ticket: Ticket, draft: Sidecar, verdict: Verdict, reason = ''): Sidecar {
  const usual = verdict === 'approved' ? 'Read the change, and approved it.' : 'Changes are requested.';
  const finished = withVerdict(draft, ticket, verdict, reason.trim() || usual);
  const faults = errorsIn(publicationProblems(ledger, ticket, finished));
  if (faults.length > 0) throw new Refusal('gate', 'The review cannot be published yet.', faults);
  return finished;
}

export async function reviewByHand(
  ledger: WritableLedger,
  ticket: Ticket,
  { sides, verdict, reason, publish }: HandReview,
): Promise<StepReport & { ticket: TicketFile; problems: Problem[] }> {
  assertPerson('give a review by hand');
  const { id, round, name } = ticket;
  const due = openSides(ledger, ticket).filter((side) => sides.includes(side));
  if (due.length === 0 && openSides(ledger, ticket).length > 0)
    throw new Refusal(
      'conflict',
      `The ${SIDE_NAMES[sides[0]!]} review of ${id} is in already, and a review is never replaced.`,
    );
  if (verdict === 'approved') await assertApprovable(ledger, ticket);
  else if (due[0] && !reason?.trim() && !readDraft(ledger, ticket, due[0])?.findings.length)
    throw new Refusal('usage', 'Say what has to change, with --reason or --reason-file.');

  // One rejection decides it, so the findings are written once.
  for (const side of verdict === 'approved' ? due : due.slice(0, 1)) {
    const draft = await startDraft(ledger, ticket, side);
    saveDraft(ledger, draft, finishedReview(ledger, ticket, draft, verdict, reason));
    await publishReview(ledger, draft.path, baseName(draft.path));
  }
  if (verdict === 'rejected' && openSides(ledger, ticket).length > 0) {
    const blockers = readSidecars(ledger, id, round).flatMap((review) => review.blockers.map(({ title }) => title));
    return { ticket: await sendBack(ledger, name, blockers.join('\n')), problems: [], notes: [], warnings: [] };
  }
  const { result, ...told } = await conclude(ledger, id, round, { publish });
  const moved = result.outcome === 'moved' ? result : { ticket: new Catalog(ledger).find(name), warnings: [] };
  return { ...told, ticket: moved.ticket, problems: moved.warnings };
}
