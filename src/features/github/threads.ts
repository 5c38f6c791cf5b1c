import type { Address } from '../../system/gh';
import type { GitHub } from './client';
import type { Feedback } from './feedback';
import { blocks, fitted, hasMarker, marker } from './text';

const REPLY = `mutation Reply($thread: ID!, $body: String!) {
  addPullRequestReviewThreadReply(input: {pullRequestReviewThreadId: $thread, body: $body}) { clientMutationId }
}`;
const RESOLVE = `mutation Resolve($thread: ID!) { resolveReviewThread(input: {threadId: $thread}) { clientMutationId } }`;

export interface ThreadAnswer {
  /** The code that it is about. A thread gets one answer for each commit. */
  commit: string;
  text: string;
  resolves: boolean;
}

export async function answerThread(github: GitHub, pr: Address, { thread, remarks }: Feedback, answer: ThreadAnswer) {
  const mark = marker(`answer: ${answer.commit}`);
  if (!remarks.some(({ body }) => hasMarker(body, mark)))
    await github.mutate(pr, REPLY, { thread, body: blocks(mark, fitted(answer.text)) });
  if (answer.resolves) await github.mutate(pr, RESOLVE, { thread });
}
