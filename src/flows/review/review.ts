import { type Agent, agentFor } from '../../agents/choose';
import { conclude } from '../../app/conclude-review';
import { withCleanCheckout } from '../../core/git/checkouts/clean-checkout';
import { withWorkingCopy } from '../../core/git/checkouts/working-copy';
import { submittedChange } from '../../core/reviews/change';
import { blankReview } from '../../core/reviews/draft';
import { publishJudgement } from '../../core/reviews/judgement';
import { blocksOn, dismiss } from '../../core/tickets/blocked-messages';
import { takeMessages } from '../../core/tickets/inbox';
import { announced, checksOf } from '../../core/verify/run-checks';
import { runJobs } from '../../core/verify/runner';
import { checksForReview } from '../../core/verify/trials/submitted';
import type { Vendor } from '../../ledger/config/agent-settings';
import { idOf, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Side, Verdict } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { readMessages } from '../../ledger/records/message';
import { otherSide, reviewerOf } from '../../ledger/records/sidecar';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { AgentJob } from '../../runtime/agent-job';
import { asHalt, reportHalt } from '../../runtime/halt';
import { quoted } from '../../runtime/prompt';
import type { RunContext } from '../../runtime/run-context';
import { reviewPrompt } from './dossier';
import { ReviewAnswer, reviewFaults, withFailedChecks } from './verdict';

export interface Reviewed {
  ticket: string;
  side: Side;
  /** Absent when it was stopped, and `blocked` then says why. */
  verdict?: Verdict;
  blocked?: string;
  isGeneral?: boolean;
  /** Another process has this review in hand. */
  isOvertaken?: boolean;
  /** Where the ticket is now. */
  state?: string;
}

/** A side that a person has begun to review is theirs. */
export const lacksReview = (ledger: Ledger, { id, round, fault }: Ticket, side: Side): boolean =>
  !fault && ![paths.sidecar, paths.reviewDraft].some((pathOf) => ledger.exists(pathOf(id, side, round)));

export function lensAgent(context: RunContext, side: Side, use?: Vendor): Agent {
  const agent = agentFor(context.ledger, `lens-${side}`, use);
  try {
    if (agentFor(context.ledger, `lens-${otherSide(side)}`).name === agent.name)
      context.warn(`${agent.name} gives both reviews, so they are not independent.`);
  } catch (error) {
    // The other side may well be a person's.
    if (!(error instanceof Refusal)) throw error;
  }
  return agent;
}

async function judge(job: AgentJob, ticket: Ticket, side: Side): Promise<ReviewAnswer> {
  const {
    context: { ledger },
    progress,
  } = job;
  const change = await submittedChange(ledger, ticket);
  const mailbox = readMessages(ledger, [reviewerOf(side)], ['unread', 'claimed']);
  const messages = await takeMessages(
    ledger,
    mailbox.filter((each) => !each.ticket || idOf(each.ticket) === ticket.id),
  );
  const fromPeople = messages
    .filter(({ from }) => !from.includes('lens'))
    .map(({ subject, body }) => `${subject}\n${body}`);
  job.doing('checks');
  const tried = await checksForReview(ledger, ticket, progress);
  const inFolder = async (workdir: string) => {
    const checks =
      tried ??
      (await runJobs(ledger, checksOf(ledger, ticket), { ...announced(progress), purpose: 'review', ticket, workdir }));
    const review = await job.ask({
      name: 'review',
      cwd: workdir,
      prompt: [
        await reviewPrompt(ledger, ticket, side, change, checks),
        ...quoted('Messages to you', fromPeople.join('\n\n')),
      ].join('\n\n'),
      answer: ReviewAnswer,
      faultsOf: (answer) => reviewFaults(ticket, answer, checks),
    });
    return withFailedChecks(review, checks);
  };
  job.doing('set-up');
  return change.range
    ? withCleanCheckout(ledger, change.range.commit, progress, inFolder)
    : withWorkingCopy(ledger, progress, inFolder);
}

/** Reviews one ticket as one side, publishes that, and reconciles if the other side is in. */
export async function reviewTicket(context: RunContext, ticket: Ticket, side: Side, agent: Agent): Promise<Reviewed> {
  const { ledger } = context;
  const role = `lens-${side}` as const;
  const reviewed: Reviewed = { ticket: ticket.name, side };
  try {
    await AgentJob.work(context, { role, agent, ticket: ticket.id }, async (job) => {
      context.assertMayGoOn();
      if (!ledger.exists(ticket.path) || !lacksReview(ledger, ticket, side))
        throw new Refusal('busy', `Somebody else has seen to that review of ${ticket.name}.`);
      // Started first, so that it names the code that is read.
      const author = agent.vendor ? [agent.vendor, agent.settings.model].filter(Boolean).join(' ') : role;
      const blank = blankReview(ledger, ticket, side, { author, vendor: agent.name });
      const review = await judge(job, ticket, side);
      await publishJudgement(ledger, ticket, blank, review);
      reviewed.verdict = review.verdict;
    });
    for (const { name, cause } of blocksOn(ledger, ticket.id, role))
      if (cause !== 'forbidden-write') await dismiss(ledger, name);
    const { result, ...outcome } = await conclude(ledger, ticket.id, ticket.round, { actor: reviewerOf(side) });
    context.relay({
      ...outcome,
      warnings: [
        ...outcome.warnings,
        ...(result.outcome === 'moved' ? result.warnings.map(({ message }) => message) : []),
      ],
    });
  } catch (error) {
    const halt = asHalt(error);
    reportHalt(ledger, role, ticket.id, halt);
    Object.assign(reviewed, {
      blocked: halt.message,
      isGeneral: halt.options.isGeneral,
      isOvertaken: error instanceof Refusal && error.code === 'busy',
    });
  }
  await context.syncAndBackup();
  return { ...reviewed, state: new Catalog(ledger).matching(ticket.name)[0]?.state };
}

export const describeReviewed = ({ ticket, side, verdict, blocked, state }: Reviewed): string =>
  [
    verdict
      ? `lens-${side} ${verdict} ${ticket}${state ? `, which is in ${state}` : ''}.`
      : `lens-${side} did not review ${ticket}.`,
    blocked,
  ]
    .filter(Boolean)
    .join(' ');
