import * as z from 'zod/mini';
import brief from '../../../spec/steps/shape.md';
import { agentFor } from '../../agents/choose';
import type { Ledger } from '../../ledger/ledger';
import { lessonsFor, renderDigest } from '../../workflow/lessons';
import { prompt, quoted } from '../prompt';
import { openTicketsText, Proposal, proposalFaults } from '../proposals';
import { withReadingRoom } from '../reading-room';
import type { Session } from '../session';
import { Shift } from '../shift';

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
  session: Session,
  intent: string,
  { answers, ticket }: { answers?: string[]; ticket?: string },
): Promise<Shape> {
  const { ledger } = session;
  const lessons = lessonsFor(ledger, 'helm', []);
  const text = prompt(
    brief,
    quoted('The intent', intent),
    quoted("The user's answers to your questions. Ask no more", answers?.join('\n\n')),
    quoted('Open tickets', openTicketsText(ledger)),
    quoted('Lessons from earlier tickets', lessons.length > 0 ? renderDigest('helm', lessons) : ''),
  );
  return Shift.work(session, { role: 'helm', agent: agentFor(ledger, 'helm'), ticket }, (shift) =>
    withReadingRoom(session, (room) =>
      shift.ask({
        name: 'shape',
        ...room,
        prompt: text,
        answer: Shape,
        faultsOf: (answer) => shapeFaults(ledger, answer, !answers),
      }),
    ),
  );
}
