/** Works out from the files what GitHub lacks of a ticket, and posts that. So it does not matter who moved the ticket. */
import type { StepReport } from '../../core/git/files/step-report';
import { isPrivate, issueNumberOf } from '../../core/tickets/issue-fields';
import { isJudgedOnWorkingFiles } from '../../core/verify/criteria-proof';
import { errorsIn } from '../../ledger/model/problem';
import { SIDES } from '../../ledger/model/vocabulary';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { autoplanRecord } from '../../ledger/records/autoplan';
import { readSidecars } from '../../ledger/records/sidecar';
import { readSubmission } from '../../ledger/records/submission';
import { Catalog } from '../../ledger/tickets/catalog';
import { describeError } from '../../system/errors';
import { GitHub } from './client';
import { mirrorsIssues, publishesReviews } from './consent';
import { outcomeOfRound, postMergeReady, postSummary } from './merge-ready';
import { mirrorDigest, mirrorIssue } from './mirror';
import { hasPending, owedWith } from './pending';
import { lastMirrored, notePosted, postKey, wasPosted } from './posted';
import { postProof, proofKey } from './proof-block';
import { type GitHubContext, type Publication, pullRequestAddress } from './pull-request';
import { postReview } from './review';
import { onTicket } from './turn';

type Step = () => Promise<Publication>;

function issueSteps(context: GitHubContext): Step[] {
  const { ledger, ticket } = context;
  if (!mirrorsIssues(ledger.config)) return [];
  // An issue that autoplan took is closed by its merge, or by a person.
  const close = ticket.state === 'done' && !autoplanRecord.read(ledger, ticket.id);
  const request = { create: ticket.state === 'backlog', close };
  const last = lastMirrored(ledger, ticket);
  // An adopted issue is left alone until its ticket is sealed.
  const hasChanged = last !== mirrorDigest(context) && (last !== undefined || ticket.state !== 'draft');
  const isDue = issueNumberOf(ticket)
    ? hasChanged || hasPending(ledger, ticket)
    : ledger.config.issueOnSeal && owedWith(ledger, ticket, request).create;
  return isDue ? [() => mirrorIssue(context, request)] : [];
}

function reviewSteps(context: GitHubContext): Step[] {
  const { ledger, ticket } = context;
  if (!publishesReviews(ledger.config) || !pullRequestAddress(ticket)) return [];
  // Rework may have begun before the last round could be posted.
  const sidecars = [ticket.round, ticket.round - 1]
    .map((round) => readSidecars(ledger, ticket.id, round))
    .find((found) => found.length === SIDES.length);
  if (!sidecars || sidecars.some((sidecar) => errorsIn(sidecar.problemsFor(ticket)).length > 0)) return [];

  const { round } = sidecars[0]!;
  const verdict = outcomeOfRound(ticket, round);
  const posts = new Map<string, Step>();
  for (const sidecar of sidecars) posts.set(`review ${sidecar.side}`, () => postReview(context, sidecar));
  for (const sidecar of sidecars)
    if (sidecar.verdict === 'approved' && round === ticket.round)
      posts.set(`merge-ready ${sidecar.side}`, () => postMergeReady(context, sidecar));
  if (verdict) posts.set(`summary ${verdict}`, () => postSummary(context, round));

  return [...posts].flatMap(([what, post]) => {
    const key = postKey(ticket, round, what);
    const step = async () => {
      const result = await post();
      if (result.error === undefined) notePosted(ledger, ticket, key);
      return result;
    };
    return wasPosted(ledger, ticket, key) ? [] : step;
  });
}

function proofSteps(context: GitHubContext): Step[] {
  const { ledger, ticket } = context;
  const pr = pullRequestAddress(ticket);
  const isDue =
    ledger.config.publishProof &&
    !isJudgedOnWorkingFiles(ticket) &&
    readSubmission(ledger, ticket.id, ticket.round)?.commit;
  return pr && isDue && !wasPosted(ledger, ticket, proofKey(context)) ? [() => postProof(context, pr)] : [];
}

const stepsFor = (context: GitHubContext): Step[] =>
  isPrivate(context.ticket) ? [] : [...issueSteps(context), ...reviewSteps(context), ...proofSteps(context)];

export async function syncTickets(ledger: WritableLedger, ticketIds: readonly string[]): Promise<StepReport> {
  const github = new GitHub(ledger.project);
  const outcome: StepReport = { notes: [], warnings: [] };
  const failures = new Set<string>();
  const tell = ({ status, error, notes, warnings }: Publication) => {
    if (status !== 'already-present') outcome.notes.push(...notes);
    // One cause is said once, however many posts it stopped.
    if (error === undefined || !failures.has(error)) outcome.warnings.push(...warnings);
    if (error !== undefined) failures.add(error);
  };

  for (const id of new Set(ticketIds)) {
    try {
      const catalog = new Catalog(ledger);
      // A dropped or broken ticket has nothing to show, and the command that met it has said so.
      const seen = catalog.matching(id).length > 0 ? catalog.read(id) : undefined;
      if (!seen || seen.fault || stepsFor({ ledger, ticket: seen, github }).length === 0) continue;
      await onTicket(ledger, seen.name, async (ticket) => {
        for (const step of stepsFor({ ledger, ticket, github })) tell(await step());
      });
    } catch (error) {
      outcome.warnings.push(`GitHub is not up to date with ${id}: ${describeError(error)}`);
    }
  }
  return outcome;
}
