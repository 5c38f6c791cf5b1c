/** The short comments that say where a review ended. Each reads its verdict from the ledger. */
import { Refusal } from '../../ledger/problem';
import type { Sidecar } from '../../ledger/records/sidecar';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { State } from '../../ledger/vocabulary';
import type { Address } from '../../system/gh';
import type { Outcome } from '../delivery/finalize';
import { isPrivate } from './fields';
import { type Errand, heldBack, keptPrivate, onPullRequest, outcome, type Publication } from './pull-request';
import { blocks, type Identity, identityOf, marker } from './text';

const OUTCOME_IN: Partial<Record<State, Outcome>> = { done: 'approved', rejected: 'rejected', escalated: 'escalated' };
const MEANINGS: Record<Outcome, string> = {
  approved: 'Both reviews approve this change.',
  rejected: 'This change goes back for more work.',
  escalated: 'This change waits for a person to decide.',
};

/** Undefined while the round is open. */
export const outcomeOfRound = (ticket: Ticket, round: number): Outcome | undefined =>
  round < ticket.round ? 'rejected' : OUTCOME_IN[ticket.state];

async function comment({ github, ticket }: Errand, pr: Address, what: string, body: string, isIt: Identity['isIt']) {
  return (await github.commentOnce(pr, body, isIt))
    ? outcome(ticket, 'published', `Posted ${what} to ${pr.url}.`)
    : outcome(ticket, 'already-present', `${pr.url} has ${what} already.`);
}

export async function postMergeReady(errand: Errand, sidecar: Sidecar): Promise<Publication & { reviewer: string }> {
  const { side, round, verdict, findings, blockers } = sidecar;
  const reviewer = `lens-${side}`;
  const what = `the approval by ${side}`;
  const { markers, isIt } = identityOf(errand.ticket, round, marker(`merge-ready: ${reviewer} round=${round}`));
  const facts = [
    `verdict: ${verdict}`,
    `remaining-blockers: ${blockers.length}`,
    `remaining-warnings: ${findings.length - blockers.length}`,
    `round: ${round}`,
  ];
  const body = blocks(`## Approved by ${side}`, markers, facts.join('\n'));
  const result = await onPullRequest(
    errand,
    `The approval of ${errand.ticket.id} by ${side} was not posted`,
    (pr) =>
      heldBack(errand, sidecar) ??
      (verdict === 'approved'
        ? comment(errand, pr, what, body, isIt)
        : outcome(errand.ticket, 'not-approved', `${side} did not approve, so nothing was posted.`)),
  );
  return { ...result, reviewer };
}

/** `claimed` is only checked against the ledger. */
export async function postSummary(
  errand: Errand,
  round: number,
  claimed?: Outcome,
): Promise<Publication & { verdict?: Outcome }> {
  const { ticket } = errand;
  const verdict = outcomeOfRound(ticket, round);
  const result = await onPullRequest(errand, `The verdict on ${ticket.id} was not posted`, (pr) => {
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
    return comment(errand, pr, 'the verdict', body, (text) => isIt(text) && names.every((name) => text.includes(name)));
  });
  return { ...result, verdict };
}
