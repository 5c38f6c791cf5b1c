/** The short comments that say where a review ended. Each reads its verdict from the ledger. */
import { isPrivate } from '../../core/tickets/issue-fields';
import { Refusal } from '../../ledger/model/problem';
import type { State } from '../../ledger/model/vocabulary';
import type { Sidecar } from '../../ledger/records/sidecar';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Address } from '../../system/gh';
import type { ReviewOutcome } from './finalize';
import { type GitHubContext, heldBack, keptPrivate, onPullRequest, outcome, type Publication } from './pull-request';
import { blocks, type Identity, identityOf, marker } from './text';

const OUTCOME_IN: Partial<Record<State, ReviewOutcome>> = {
  done: 'approved',
  rejected: 'rejected',
  escalated: 'escalated',
};
const MEANINGS: Record<ReviewOutcome, string> = {
  approved: 'Both reviews approve this change.',
  rejected: 'This change goes back for more work.',
  escalated: 'This change waits for a person to decide.',
};

/** Undefined while the round is open. */
export const outcomeOfRound = (ticket: Ticket, round: number): ReviewOutcome | undefined =>
  round < ticket.round ? 'rejected' : OUTCOME_IN[ticket.state];

async function comment(
  { github, ticket }: GitHubContext,
  pr: Address,
  what: string,
  body: string,
  isIt: Identity['isIt'],
) {
  return (await github.commentOnce(pr, body, isIt))
    ? outcome(ticket, 'published', `Posted ${what} to ${pr.url}.`)
    : outcome(ticket, 'already-present', `${pr.url} has ${what} already.`);
}

export async function postMergeReady(
  context: GitHubContext,
  sidecar: Sidecar,
): Promise<Publication & { reviewer: string }> {
  const { side, round, verdict, findings, blockers } = sidecar;
  const reviewer = `lens-${side}`;
  const what = `the approval by ${side}`;
  const { markers, isIt } = identityOf(context.ticket, round, marker(`merge-ready: ${reviewer} round=${round}`));
  const facts = [
    `verdict: ${verdict}`,
    `remaining-blockers: ${blockers.length}`,
    `remaining-warnings: ${findings.length - blockers.length}`,
    `round: ${round}`,
  ];
  const body = blocks(`## Approved by ${side}`, markers, facts.join('\n'));
  const result = await onPullRequest(
    context,
    `The approval of ${context.ticket.id} by ${side} was not posted`,
    (pr) =>
      heldBack(context, sidecar) ??
      (verdict === 'approved'
        ? comment(context, pr, what, body, isIt)
        : outcome(context.ticket, 'not-approved', `${side} did not approve, so nothing was posted.`)),
  );
  return { ...result, reviewer };
}

/** `claimed` is only checked against the ledger. */
export async function postSummary(
  context: GitHubContext,
  round: number,
  claimed?: ReviewOutcome,
): Promise<Publication & { verdict?: ReviewOutcome }> {
  const { ticket } = context;
  const verdict = outcomeOfRound(ticket, round);
  const result = await onPullRequest(context, `The verdict on ${ticket.id} was not posted`, (pr) => {
    if (claimed && claimed !== verdict)
      throw new Refusal(
        'wrong-state',
        `${ticket.name} is in ${ticket.state}, so it is not ${claimed}. Leave out --verdict.`,
      );
    if (isPrivate(ticket)) return keptPrivate(ticket);
    if (!verdict) return outcome(ticket, 'waiting', `${ticket.name} has no verdict yet. "ct2 reconcile" gives it one.`);

    const { markers, isIt } = identityOf(ticket, round, marker('reconciler'));
    // The reference knows a summary by these two. Hidden, the file name leaves no trace.
    const names = [`\`${verdict}\``, `\`${ticket.name.replaceAll('>', '')}\``];
    const body = blocks(`## Round ${round}: ${verdict}`, `${markers}\n<!-- ${names.join(' ')} -->`, MEANINGS[verdict]);
    return comment(
      context,
      pr,
      'the verdict',
      body,
      (text) => isIt(text) && names.every((name) => text.includes(name)),
    );
  });
  return { ...result, verdict };
}
