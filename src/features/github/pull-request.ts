/** The frame of every `pr-*` command: what stops it before it starts, and how it fails. */
import type { StepReport } from '../../core/git/files/step-report';
import { isPrivate } from '../../core/tickets/issue-fields';
import { paths } from '../../ledger/model/paths';
import { errorsIn, Refusal } from '../../ledger/model/problem';
import type { Side } from '../../ledger/model/vocabulary';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { autoplanRecord } from '../../ledger/records/autoplan';
import { otherSide, readSidecar, type Sidecar } from '../../ledger/records/sidecar';
import type { Ticket } from '../../ledger/tickets/ticket';
import { type Address, addressAt } from '../../system/gh';
import { type GitHub, GitHubFailure } from './client';
import { publishesReviews } from './consent';

/** One ticket's business with GitHub. */
export interface GitHubContext {
  ledger: WritableLedger;
  ticket: Ticket;
  github: GitHub;
}

/** Commands print this as it is, with whatever keys their status adds. */
export interface Publication extends StepReport {
  /** False only where the configuration makes a failure of gh the command's own. */
  ok: boolean;
  status: string;
  ticket: string;
  error?: string;
}

export const outcome = ({ name }: Ticket, status: string, note?: string): Publication => ({
  ok: true,
  status,
  ticket: name,
  notes: note ? [note] : [],
  warnings: [],
});

export const keptPrivate = (ticket: Ticket): Publication =>
  outcome(ticket, 'private-skipped', `${ticket.name} is private, so nothing was posted.`);

export const pullRequestAddress = (ticket: Ticket): Address | undefined => addressAt(ticket.front.text('pr'), 'pull');

export async function onPullRequest<Result extends Publication>(
  { ledger, ticket }: GitHubContext,
  failed: string,
  work: (pr: Address) => Promise<Result> | Result,
): Promise<Result | Publication> {
  const { config } = ledger;
  if (!publishesReviews(config) && !autoplanRecord.read(ledger, ticket.id))
    return outcome(ticket, 'disabled', 'Nothing was done. Set review_publication.mode to pr-and-sidecar first.');
  const pr = pullRequestAddress(ticket);
  if (!pr)
    return outcome(ticket, 'no-pr', `${ticket.name} has no pull request address in "pr". "ct2 git-submit" opens one.`);
  try {
    return await work(pr);
  } catch (error) {
    if (!(error instanceof GitHubFailure)) throw error;
    const ok = config.reviewFallback === 'sidecar-only';
    return { ...outcome(ticket, 'sidecar-only'), ok, error: error.message, warnings: [`${failed}: ${error.message}`] };
  }
}

export function validSidecar({ ledger, ticket }: GitHubContext, side: Side, round: number): Sidecar {
  const sidecar = readSidecar(ledger, ticket.id, side, round);
  if (!sidecar)
    throw new Refusal(
      'not-found',
      `There is no review ${paths.sidecar(ticket.id, side, round)}. "ct2 sidecar-publish" puts it there.`,
    );
  const faults = errorsIn(sidecar.problemsFor(ticket));
  if (faults.length > 0) throw new Refusal('unreadable', `${sidecar.path} is not valid, so it is not posted.`, faults);
  return sidecar;
}

/** Why a review stays off GitHub, if it does. There the other reviewer could read it, even after an escalation is resumed. */
export function heldBack({ ledger, ticket }: GitHubContext, { side, round }: Sidecar): Publication | undefined {
  if (isPrivate(ticket)) return keptPrivate(ticket);
  const other = otherSide(side);
  const isOpen = round === ticket.round && ['in-review', 'escalated'].includes(ticket.state);
  return isOpen && !ledger.exists(paths.sidecar(ticket.id, other, round))
    ? outcome(ticket, 'waiting', `Nothing is posted until the ${other} review is in, so that the two stay independent.`)
    : undefined;
}
