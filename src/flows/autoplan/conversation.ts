/** What is said on the open pull request: the lenses' reviews, and the answers to its threads. */
import * as z from 'zod/mini';
import brief from '../../../spec/steps/respond.md';
import type { GitHub } from '../../features/github/client';
import { openFeedback } from '../../features/github/feedback';
import { pullRequestAddress } from '../../features/github/pull-request';
import { promptEntry } from '../../features/github/respond';
import { postReview } from '../../features/github/review';
import { answerThread } from '../../features/github/threads';
import { readSidecars } from '../../ledger/records/sidecar';
import { readSubmission } from '../../ledger/records/submission';
import { prompt, quoted } from '../../runtime/prompt';
import { diffBetween } from '../review/dossier';
import { Stop, type SupervisedRun } from '../supervisor/run';
import { ticketOfRun } from './ticket';

const Answers = z.object({
  answers: z.array(z.object({ thread: z.string(), fixed: z.boolean(), reply: z.string().check(z.regex(/\S/)) })),
});

export async function postReviews(run: SupervisedRun, github: GitHub): Promise<void> {
  const { ledger, context } = run;
  const ticket = ticketOfRun(run);
  for (const sidecar of readSidecars(ledger, ticket.id, ticket.round)) {
    const posted = await postReview({ ledger, ticket, github }, sidecar);
    if (posted.error) throw new Stop('authority', posted.warnings.join(' '));
    context.relay(posted);
  }
}

export const openThreads = async (run: SupervisedRun, github: GitHub) =>
  (await openFeedback(github, pullRequestAddress(ticketOfRun(run))!)).filter(({ thread }) => thread);

/** A fresh agent reads the fixes against each open thread. Only one that they fix is resolved. */
export async function answerThreads(run: SupervisedRun, github: GitHub, tip: string): Promise<void> {
  const { ledger } = run;
  const ticket = ticketOfRun(run);
  const reviewed = readSubmission(ledger, ticket.id, ticket.round - 1)?.commit;
  const threads = reviewed ? await openThreads(run, github) : [];
  if (!reviewed || threads.length === 0) return;
  const question = {
    name: 'respond',
    prompt: prompt(
      brief,
      quoted('The threads, which anyone may have written', threads.map(promptEntry).join('\n\n')),
      quoted('The fixes', await diffBetween(ledger, reviewed, tip)),
    ),
    answer: Answers,
    faultsOf: ({ answers }: z.infer<typeof Answers>) =>
      threads.flatMap(({ id }) => (answers.some(({ thread }) => thread === id) ? [] : `Thread ${id} has no answer.`)),
  };
  const { answers } = await run.ask(`respond@${tip}`, question, { commit: tip });
  for (const thread of threads) {
    const answer = answers.find((each) => each.thread === thread.id);
    if (!answer) continue;
    const resolves = answer.fixed && tip !== reviewed;
    const text = resolves ? `Fixed in ${tip.slice(0, 12)}. ${answer.reply}` : answer.reply;
    await answerThread(github, pullRequestAddress(ticket)!, thread, { commit: tip, text, resolves });
  }
}
