/** Posts a review to the pull request. The file in `reviews/` stays the authority. */
import * as z from 'zod/mini';
import { baseName } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { SIDES } from '../../ledger/model/vocabulary';
import { parseSidecarName, readSidecars, type Sidecar } from '../../ledger/records/sidecar';
import { readSubmission } from '../../ledger/records/submission';
import type { Address } from '../../system/gh';
import { GitHubFailure } from './client';
import { type InlineComment, inlineComments } from './inline';
import { type GitHubContext, heldBack, onPullRequest, outcome, type Publication, validSidecar } from './pull-request';
import { blocks, bodyOf, identityOf, marker, publicText } from './text';

type ReviewEvent = 'APPROVE' | 'REQUEST_CHANGES' | 'COMMENT';

interface Draft {
  event: ReviewEvent;
  comments: InlineComment[];
  commit_id: string;
}

export const PostedReview = z.object({
  id: z.number(),
  body: z.nullish(z.string()),
  state: z.string(),
  user: z.nullish(z.object({ login: z.string() })),
});
const PullRequest = z.object({ head: z.object({ sha: z.string() }) });

export function sidecarNamed(context: GitHubContext, name: string): Sidecar {
  const { id } = context.ticket;
  const parts = parseSidecarName(baseName(name));
  if (parts?.id === id) return validSidecar(context, parts.side, parts.round);
  throw new Refusal('not-found', `"${name}" is not a review of ${id}. Those are named like ${id}-cc-r0.md.`);
}

/** Both reviews come from one account, whose last word counts on GitHub. So an approval must not undo a rejection. */
function eventFor({ ledger, ticket }: GitHubContext, { verdict, round }: Sidecar): ReviewEvent {
  if (verdict === 'rejected') return 'REQUEST_CHANGES';
  const approvals = readSidecars(ledger, ticket.id, round).filter((each) => each.verdict === 'approved');
  const stands = round === ticket.round && ['in-review', 'done'].includes(ticket.state);
  return ledger.config.approvalApproves && stands && approvals.length === SIDES.length ? 'APPROVE' : 'COMMENT';
}

/** Gives up the part that GitHub refuses, and tries again. A refused review leaves nothing behind. */
async function submit(
  context: GitHubContext,
  pr: Address,
  draft: Draft,
  bodyFor: (draft: Draft) => string,
): Promise<Draft> {
  try {
    await context.github.send(pr, 'POST', `pulls/${pr.number}/reviews`, { ...draft, body: bodyFor(draft) });
    return draft;
  } catch (error) {
    if (!(error instanceof GitHubFailure) || error.status !== 422) throw error;
    if (draft.event !== 'COMMENT' && /approve|request changes/i.test(error.message))
      return submit(context, pr, { ...draft, event: 'COMMENT' }, bodyFor);
    if (draft.comments.length > 0) return submit(context, pr, { ...draft, comments: [] }, bodyFor);
    throw error;
  }
}

async function post(context: GitHubContext, pr: Address, sidecar: Sidecar) {
  const { ledger, ticket, github } = context;
  const { side, round, verdict } = sidecar;
  const { markers, isIt } = identityOf(ticket, round, marker(`review: lens-${side} round=${round}`));
  const earlier = await github.list(pr, `pulls/${pr.number}/reviews`, PostedReview);
  if (earlier.some(({ body }) => isIt(body ?? '')))
    return outcome(ticket, 'already-present', `${pr.url} has the ${side} review already.`);

  const { sha } = (await github.get(pr, `pulls/${pr.number}`, PullRequest)).head;
  const submission = readSubmission(ledger, ticket.id, round);
  // On other code than was reviewed, neither the verdict nor the line numbers hold.
  const isReviewed = [submission?.commit ?? sha, ...(submission?.refreshed_from ?? [])].includes(sha);
  const placed = ledger.config.inlineComments && isReviewed ? sidecar.findings.filter((f) => f.file && f.line) : [];
  const wanted = isReviewed ? eventFor(context, sidecar) : 'COMMENT';
  const draft = { event: wanted, comments: await inlineComments(context, pr, placed), commit_id: sha };
  const { event, comments } = await submit(context, pr, draft, ({ comments }) =>
    blocks(
      `## Review ${side}, round ${round}`,
      markers,
      `verdict: ${verdict}\ninline-comments: ${comments.length}`,
      isReviewed ? '' : 'This review is of other code than the pull request now holds.',
      publicText(ledger.config, bodyOf(sidecar)),
    ),
  );

  const result = outcome(ticket, 'published', `Posted the ${side} review to ${pr.url}.`);
  const unplaced = placed.length - comments.length;
  if (event !== wanted) result.notes.push('It is a comment, since GitHub takes no verdict on it from this account.');
  if (unplaced > 0) result.notes.push(`Findings outside the diff, and so in its text only: ${unplaced}.`);
  if (!isReviewed)
    result.warnings.push(`${pr.url} does not hold the reviewed code, so the ${side} review is a comment.`);
  return { ...result, event, comments: comments.length };
}

export const postReview = (context: GitHubContext, sidecar: Sidecar): Promise<Publication> =>
  onPullRequest(
    context,
    `${baseName(sidecar.path)} was not posted`,
    (pr) => heldBack(context, sidecar) ?? post(context, pr, sidecar),
  );
