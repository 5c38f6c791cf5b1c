/** One issue, from its text to a pull request that both lenses approve. */
import { configBlock } from '../../core/verify/repository-gates';
import { describeChecks } from '../../features/board/github-marks';
import { checksOf } from '../../features/github/checks';
import { GitHub } from '../../features/github/client';
import { type Issue, loadIssue } from '../../features/github/issues';
import { pullRequestAddress } from '../../features/github/pull-request';
import { amendAutoplan, autoplanRecord } from '../../ledger/records/autoplan';
import { plural } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import { reviewByBoth } from '../backlog/actions';
import { drive } from '../backlog/drive';
import { submitUnlessMessaged } from '../build/ticket';
import { withdrawDecisions } from '../supervisor/decisions';
import { ticketOf } from '../supervisor/packets';
import { Stop, type SupervisedRun } from '../supervisor/run';
import type { WorkPlan } from './building';
import { reachConsensus } from './consensus';
import { answerThreads, openThreads, postReviews } from './conversation';
import { assertUntaken, baseFor } from './issue';
import { publishPullRequest } from './pull-request';
import { sizeOf } from './sizing';
import { ensureTicket, PACKET, ticketOfRun } from './ticket';
import { buildAndVet } from './vetting';

async function planWork(run: SupervisedRun, github: GitHub, issue: Issue): Promise<WorkPlan> {
  const { ledger, log } = run;
  log.set('source', issue.url, { isActive: true, note: 'Active: read from GitHub.' });
  const base = await run.log.once('base', () => baseFor(ledger, github, issue));
  run.route('base', `Base ${base.name}`, base.reason);
  const agreed = await run.log.once('agreed', () => reachConsensus(run, github, issue, base.commit));
  run.receipt('source', { lane: 'source', ok: true, claim: `The critic approved the plan in round ${agreed.rounds}.` });
  await ensureTicket(run, issue, agreed, base);

  const { touchedFiles: files, criteria } = ticketOfRun(run);
  const size = sizeOf(configBlock(ledger, 'autoplan'), { files, criteria: criteria.length, labels: issue.labels });
  const pace = size.route !== 'workers' ? '' : log.run.inParallel ? ', in parallel' : ', one at a time';
  run.route('size', `By ${size.route}${pace}`, size.signal);
  const { length } = agreed.live;
  const whyNot =
    length > 0
      ? `${plural(length, 'item')} cannot be settled by code.`
      : !base.isDefault && 'GitHub closes an issue only by a merge into the default branch.';
  if (!log.get('selection', 'keyword'))
    run.route('keyword', `${whyNot ? 'Refs' : 'Closes'} #${issue.number}`, whyNot || 'CI alone can satisfy the issue.');
  run.note({ remains: agreed.live.map((item) => `Needs live infrastructure: ${item}`) });
  return { agreed, size, base: base.name };
}

/** What GitHub says now goes on the card, and into the report. */
async function refreshPullRequestStatus(run: SupervisedRun, github: GitHub): Promise<void> {
  const { ledger, log } = run;
  const ticket = ticketOfRun(run);
  const checks = await checksOf(github, pullRequestAddress(ticket)!, log.tip!);
  amendAutoplan(ledger, ticket.id, { checks });
  const { length } = await openThreads(run, github);
  const remains = [
    length > 0 && `${plural(length, 'thread')} open on the pull request.`,
    Object.values(checks).some((result) => result !== 'passed') && `CI on GitHub: ${describeChecks(checks)}.`,
    ticket.state === 'done' && `The merge: "ct2 land ${ticket.id}" makes a merge commit.`,
  ];
  run.note({ remains: [...log.run.remains!, ...remains.filter((line) => line !== false)] });
}

/** Notes the pull request, and refuses a ticket that was submitted without one. */
function noteDelivery(run: SupervisedRun): Ticket {
  const ticket = ticketOfRun(run);
  const pr = pullRequestAddress(ticket);
  if (pr) {
    run.note({ delivered: `The pull request is ${pr.url}` });
    run.receipt('delivery', { lane: 'delivery', claim: run.log.run.delivered!, ok: true });
  } else if (['in-review', 'done'].includes(ticket.state))
    throw new Stop(
      'authority',
      `${ticket.id} was submitted by another hand, and has no pull request. "ct2 auto stop" ends this run.`,
    );
  return ticket;
}

/** Posts the verdicts of a round, and stops the run if the ticket is neither done nor to be reworked. */
async function afterReview(run: SupervisedRun, github: GitHub): Promise<void> {
  const [{ log, profile }, ticket] = [run, noteDelivery(run)];
  if (!['rejected', 'escalated', 'done'].includes(ticket.state)) return;
  const pr = pullRequestAddress(ticket);
  if (pr) await postReviews(run, github);
  const cycles = ticket.round + 1;
  // Resuming is the user's word that it may go through as many cycles again.
  const isSpent = cycles % profile.maxRounds === 0 && log.run.lastRound !== cycles;
  if (ticket.state === 'rejected' && !isSpent) return;
  if (pr) await refreshPullRequestStatus(run, github);
  if (ticket.state === 'done') return;
  run.note({ lastRound: cycles });
  throw new Stop(
    'authority',
    `After ${plural(cycles, 'cycle')} of review, ${ticket.id} is ${ticket.state}. It is yours to take over.`,
  );
}

async function buildAndPublish(run: SupervisedRun, github: GitHub, workPlan: WorkPlan): Promise<void> {
  await afterReview(run, github);
  const vetted = await buildAndVet(run, workPlan);
  await submitUnlessMessaged(run.context, ticketOfRun(run), async () => {
    await publishPullRequest(run, github, workPlan, vetted);
    await withdrawDecisions(run);
    await answerThreads(run, github, vetted.tip);
  });
}

export async function runAutoplan(run: SupervisedRun): Promise<void> {
  const { ledger, log, profile, context } = run;
  const github = new GitHub(ledger.project);
  const issue = await loadIssue(github, profile.issue!.number);
  const packet = log.get('packet', PACKET);
  const known = packet && ticketOf(run, packet);
  if (!known || !pullRequestAddress(known)) await assertUntaken(github, issue, known?.branch);
  const workPlan = await planWork(run, github, issue);

  const { id } = noteDelivery(run);
  const { blocked, halt } = await drive(context, {
    wanted: () => (each) => each === id,
    insists: true,
    build: () => buildAndPublish(run, github, workPlan),
    review(action, ticket) {
      run.checkpoint('the lenses', `two reviews of ${pullRequestAddress(noteDelivery(run))!.url}`);
      return reviewByBoth(action, ticket);
    },
  });
  const stopped = halt ?? blocked.get(id);
  if (stopped) throw stopped;
  await afterReview(run, github);
  const { state } = ticketOfRun(run);
  if (state !== 'done') throw new Stop('authority', `${id} is in ${state}, so the run cannot go on with it.`);
  amendAutoplan(ledger, id, { held_for: undefined });
  log.set('packet', PACKET, { state: 'done', order: 0 });
  run.receipt(`packet:${PACKET}`, {
    lane: 'behaviour',
    ok: true,
    claim: "Both lenses approve the pull request, and the ticket's checks pass.",
  });
  const failed = Object.entries(autoplanRecord.read(ledger, id)?.checks ?? {}).flatMap(([name, result]) =>
    result === 'failed' ? name : [],
  );
  if (failed.length > 0) throw new Stop('authority', `Both lenses approve, but on GitHub ${failed.join(', ')} failed.`);
}
