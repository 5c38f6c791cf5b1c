import * as z from 'zod/mini';
import brief from '../../../spec/steps/shape.md';
import { agentFor } from '../../agents/choose';
import { lessonsFor, renderDigest } from '../../core/reviews/lessons';
import { knownGates, listGates } from '../../core/verify/repository-gates';
import type { Ledger } from '../../ledger/reader/ledger';
import { AgentJob } from '../../runtime/agent-job';
import { prompt, quoted } from '../../runtime/prompt';
import { withReadOnlyCopy } from '../../runtime/read-only-copy';
import type { RunContext } from '../../runtime/run-context';
import { openTicketsText, Proposal, proposalFaults, SEALING_RULES } from './proposals';

const MOST_QUESTIONS = 3;

export const Shape = z.object({
  requirements: z.array(z.string()),
  questions: z.optional(z.array(z.object({ question: z.string(), options: z.array(z.string()) }))),
  canvas: z.optional(z.boolean()),
  tickets: z.array(Proposal),
});
export type Shape = z.infer<typeof Shape>;

function shapeFaults(ledger: Ledger, { requirements, questions = [], tickets }: Shape, mayAsk: boolean): string[] {
  const isBounded = questions.every(
    ({ question, options }) => question.trim() !== '' && options.length >= 2 && options.length <= 4,
  );
  if (questions.length > 0 && !mayAsk)
    return ['The questions have been answered. Propose tickets, and set "canvas" if much is still open.'];
  if (questions.length > MOST_QUESTIONS || !isBounded)
    return ['Ask three questions at most, each with two to four options, or set "canvas".'];
  if (questions.length > 0) return [];
  const covered = new Set(tickets.flatMap(({ criteria }) => criteria.flatMap(({ covers = [] }) => covers)));
  return [
    ...(requirements.length === 0 ? ['List the requirements of the intent.'] : []),
    ...requirements.flatMap((_, at) => (covered.has(at + 1) ? [] : `No criterion covers requirement ${at + 1}.`)),
    ...proposalFaults(ledger, tickets),
  ];
}

/** One call of helm's agent: questions, or tickets that would pass the seal gate. `answers` are there once it has asked. */
export function shape(
  context: RunContext,
  intent: string,
  { answers, ticket }: { answers?: string[]; ticket?: string },
): Promise<Shape> {
  const { ledger } = context;
  const lessons = lessonsFor(ledger, 'helm', []);
  const text = prompt(
    brief,
    SEALING_RULES,
    quoted('The intent', intent),
    quoted("The user's answers to your questions. Ask no more", answers?.join('\n\n')),
    quoted("The repository's gates, which CT2 runs on every ticket besides its checks", listGates(knownGates(ledger))),
    quoted('Open tickets', openTicketsText(ledger)),
    quoted('Lessons from earlier tickets', lessons.length > 0 ? renderDigest('helm', lessons) : ''),
  );
  return AgentJob.work(context, { role: 'helm', agent: agentFor(ledger, 'helm'), ticket }, (job) =>
    withReadOnlyCopy(context, (copy) =>
      job.ask({
        name: 'shape',
        ...copy,
        prompt: text,
        answer: Shape,
        faultsOf: (answer) => shapeFaults(ledger, answer, !answers),
      }),
    ),
  );
}
