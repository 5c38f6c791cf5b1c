/** What reviewers have said on a pull request and is still open. */
import * as z from 'zod/mini';
import type { Address } from '../../system/gh';
import type { GitHub } from './client';
import { FINDING_MARKER } from './inline';
import { PostedReview } from './review';
import { hasMarker } from './text';

export interface Remark {
  author: string;
  body: string;
}

export interface Feedback {
  /** Of the review, or of the thread's first comment. */
  id: string;
  /** Its id in GraphQL. Like the place, it is absent in a review's summary. */
  thread?: string;
  path?: string;
  line?: number;
  remarks: Remark[];
  /** It only repeats a review that the ledger has. */
  isEcho: boolean;
}

/** Only GraphQL knows whether a thread is resolved. */
const THREADS = `query ReviewThreads($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $endCursor) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved path line originalLine comments(first: 100) { nodes { url body author { login } } } }
    }
  } }
}`;

const Thread = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  path: z.string(),
  line: z.nullish(z.number()),
  originalLine: z.nullish(z.number()),
  comments: z.object({
    nodes: z.array(z.object({ url: z.string(), body: z.string(), author: z.nullish(z.object({ login: z.string() })) })),
  }),
});

/** GitHub's name for a deleted account. */
const NOBODY = 'ghost';

async function openThreads(github: GitHub, pr: Address): Promise<Feedback[]> {
  const threads = await github.query(pr, THREADS, '.data.repository.pullRequest.reviewThreads.nodes[]', Thread);
  return threads.flatMap(({ id: thread, isResolved, path, line, originalLine, comments: { nodes } }) => {
    const [first] = nodes;
    if (isResolved || !first) return [];
    return {
      // The address ends in the id on every host. The field for it has changed its name.
      id: /\d*$/.exec(first.url)![0],
      thread,
      path,
      line: line ?? originalLine ?? undefined,
      remarks: nodes.map(({ author, body }) => ({ author: author?.login ?? NOBODY, body })),
      isEcho: nodes.length === 1 && hasMarker(first.body, FINDING_MARKER),
    };
  });
}

/** A summary cannot be resolved. It is over when it is dismissed, or its author approves. */
async function openSummaries(github: GitHub, pr: Address): Promise<Feedback[]> {
  const reviews = await github.list(pr, `pulls/${pr.number}/reviews`, PostedReview);
  return reviews.flatMap(({ id, body, state, user }, index) => {
    const isOver = reviews
      .slice(index)
      .some((later) => later.state === 'APPROVED' && later.user?.login === user?.login);
    if (!body?.trim() || isOver || !['COMMENTED', 'CHANGES_REQUESTED'].includes(state)) return [];
    const remarks = [{ author: user?.login ?? NOBODY, body }];
    return { id: String(id), remarks, isEcho: hasMarker(body, '<!-- ct2-review:') };
  });
}

export const openFeedback = async (github: GitHub, pr: Address): Promise<Feedback[]> => [
  ...(await openThreads(github, pr)),
  ...(await openSummaries(github, pr)),
];
