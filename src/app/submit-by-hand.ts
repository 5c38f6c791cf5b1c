/** A person's submit: every step that the gate asks for is taken for them, or put to them as a question. */

import { commitMessages } from '../core/git/branches/commit-message';
import { takeResolutions } from '../core/git/checkouts/merge';
import { commitAll } from '../core/git/files/commit';
import { reconnectWorktree, workdirOf } from '../core/git/files/workdir';
import { submitPreconditions } from '../core/lifecycle/submit';
import { submitChecks } from '../core/lifecycle/submit-gate';
import { wasWithdrawn, withdrawFromReview } from '../core/lifecycle/withdraw';
import { exemptFromPlan } from '../core/reviews/plan';
import { blockersOfLastRound, resolveBlocker } from '../core/reviews/rework';
import { problemsOf, refuseUnless } from '../core/tickets/gate-check';
import { needsPerson } from '../core/tickets/move-table';
import { agentMark } from '../core/tickets/person';
import { isProofRequired, proofOf, unprovenCriteria } from '../core/verify/criteria-proof';
import { passedCriteria, setTicks } from '../core/verify/tick';
import { checkoutProblems, inspectWork, type Work } from '../core/verify/work';
import { AdvisedRefusal, Refusal } from '../ledger/model/problem';
import { Ledger, type WritableLedger } from '../ledger/reader/ledger';
import { worktreeRecord } from '../ledger/records/checkout-records';
import { readSidecars } from '../ledger/records/sidecar';
import { readSubmission } from '../ledger/records/submission';
import { listSome } from '../ledger/text/lines';
import { Catalog, openTicket } from '../ledger/tickets/catalog';
import type { Criterion } from '../ledger/tickets/criteria';
import { Ticket, ticketFile } from '../ledger/tickets/ticket';
import { stopAgents } from '../runtime/guard/stop-agents';
import { Git } from '../system/git';
import { checkAndTick } from './check-and-tick';
import { submitTicket, type SubmitRequest } from './submit-ticket';

/** What only the person can say. A door asks them, or answers from its flags. */
export interface SubmitAnswers {
  /** Of a criterion that has no check. */
  isMet: (criterion: Criterion) => Promise<boolean>;
  mayCommit: (files: string[]) => Promise<boolean>;
  /** Of a blocking finding of the last review. Empty leaves it to the commits. */
  resolutionOf: (title: string) => Promise<string>;
  /** The code is just as it was when changes were requested. */
  maySubmitUnchanged: () => Promise<boolean>;
}

export interface HandSubmit extends SubmitRequest {
  answers: SubmitAnswers;
  message?: string;
}

/** The questions that submitting will bring up, for a door that asks them all beforehand. It changes nothing. */
export async function submitQuestions(ledger: Ledger, ticket: Ticket, known?: Work) {
  const work = known ?? (await inspectWork(ledger, ticket));
  const isOpen = ({ number, checked }: Criterion) => !checked && !ticket.bindings.some(({ ac }) => ac === number);
  const last = ticket.round > 0 ? readSubmission(ledger, ticket.id, ticket.round - 1) : undefined;
  return {
    criteria: ticket.criteria.filter(isOpen),
    uncommitted: ledger.config.gitStrategy === 'none' ? [] : (work.checkout?.uncommitted ?? []),
    blockers: blockersOfLastRound(ledger, ticket).filter(({ resolved }) => !resolved),
    isUnchanged:
      ticket.state === 'in-progress' && last?.fingerprint === work.fingerprint && !wasWithdrawn(ledger, ticket),
  };
}

/** With no id, the ticket that is worked on in this folder. */
export function ticketToSubmit(ledger: Ledger, query: string | undefined): Ticket {
  const catalog = new Catalog(ledger);
  if (query !== undefined) return catalog.open(query, ['in-progress', 'in-review']);
  const working = catalog.files(['in-progress']);
  const here = working.filter(
    ({ id }) => (worktreeRecord.read(ledger, id)?.workdir ?? ledger.project) === ledger.workdir,
  );
  const [only, other] = here.length > 0 ? here : working;
  if (!only)
    throw new Refusal(
      'not-found',
      'No ticket is in progress. "ct2 start" starts one, and "ct2 submit ID" submits one in review again.',
    );
  if (other)
    throw new Refusal('ambiguous', `Several tickets are in progress. Name one, as in "ct2 submit ${only.id}".`);
  return catalog.open(only.name);
}

/** A ticket in review is judged as it would be once it is out of it, so that a refusal can leave it there. */
const asInProgress = (ticket: Ticket): Ticket =>
  new Ticket({ ...ticketFile(ticket.state, ticket.name), state: 'in-progress' }, ticket.text);

/** Refuses for what no answer could put right. */
export async function assertSubmittable(ledger: Ledger, ticket: Ticket): Promise<Work> {
  const work = await inspectWork(ledger, ticket);
  const isAgain = ticket.state === 'in-review';
  const gate = submitChecks(ledger, isAgain ? asInProgress(ticket) : ticket);
  const problems = [...problemsOf(gate), ...checkoutProblems(ledger, ticket, work)];
  refuseUnless(ticket, isAgain ? 'submitted again' : 'submitted', problems.filter(needsPerson));
  if (isAgain && readSubmission(ledger, ticket.id, ticket.round)?.fingerprint === work.fingerprint)
    throw new Refusal('wrong-state', `${ticket.id} is in review already, and its code has not changed since.`);
  return work;
}

async function answerBlockers(ledger: WritableLedger, ticket: Ticket, { resolutionOf }: SubmitAnswers): Promise<void> {
  for (const { title, resolved } of blockersOfLastRound(ledger, ticket)) {
    const how = resolved
      ? ''
      : (await resolutionOf(title)).trim() || (agentMark() ? '' : 'See what changed since the last review.');
    if (how) resolveBlocker(ledger, ticket, title, how);
  }
}

export async function submitByHand(
  ledger: WritableLedger,
  found: Ticket,
  { answers, message, ...request }: HandSubmit,
) {
  const { id, name } = found;
  reconnectWorktree(ledger, id);
  const asked = await submitQuestions(ledger, found, await assertSubmittable(ledger, found));
  const folder = workdirOf(ledger, found);
  if (asked.isUnchanged && !(await answers.maySubmitUnchanged()))
    throw new AdvisedRefusal(
      'gate',
      `Nothing has changed in ${folder} since changes to ${id} were requested.`,
      'Make the fix there, or add --unchanged to submit it as it is.',
    );

  const ticket = openTicket(ledger, name, [found.state]);
  const [isAgain, isRequired] = [ticket.state === 'in-review', isProofRequired(ledger, ticket)];
  const isReviewed = () => isAgain && readSidecars(ledger, id, ticket.round).length > 0;
  const { results } = await checkAndTick(ledger, ticket, request);
  const unproven = unprovenCriteria(proofOf(ledger, asInProgress(ticket), results.at(-1)?.fingerprint));
  if (isRequired) refuseUnless(ticket, 'submitted', unproven, 'unproven');

  for (const criterion of asked.criteria) {
    if (!(await answers.isMet(criterion)))
      throw new AdvisedRefusal(
        'gate',
        `"${criterion.label}" has no check, and nobody has said that it is met.`,
        `Once it is, add --met ${criterion.number}.`,
      );
    if (!isAgain) await setTicks(ledger, name, [criterion.number], true);
  }
  if (asked.uncommitted.length > 0 && (await answers.mayCommit(asked.uncommitted))) {
    const git = new Git(folder);
    const marked = await takeResolutions(git);
    if (marked.length > 0)
      throw new Refusal('gate', `${listSome(marked)} still has conflict markers. Resolve them, and submit again.`);
    await commitAll(
      ledger,
      git,
      message
        ? [message]
        : await commitMessages(ledger, git, ticket, '', { isRework: ticket.round > 0 || isReviewed() }),
    );
  }
  if (isAgain) {
    const unready = isRequired ? submitPreconditions(ledger, ticket, await inspectWork(ledger, ticket)) : [];
    refuseUnless(ticket, 'submitted', unready, 'unproven');
    await stopAgents(ledger, id);
    if (isReviewed())
      request.onWarning?.(`A review of the earlier code was in, so ${id} starts its next round of reviews.`);
    await withdrawFromReview(ledger, name);
    const met = [...passedCriteria(results), ...asked.criteria.map(({ number }) => number)];
    await setTicks(
      ledger,
      name,
      met.filter((number) => ticket.criteria[number - 1]),
      true,
    );
  }
  const current = openTicket(ledger, name, ['in-progress']);
  if (!agentMark()) await exemptFromPlan(ledger, name);
  await answerBlockers(ledger, current, answers);
  // A run is on record for its round, so a new round needs its own.
  return submitTicket(ledger, name, { ...request, trustProof: current.round === ticket.round });
}
