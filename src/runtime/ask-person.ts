/** Every question to a person is a decision record, so it is in Needs You and survives the command that asked it. */
import { answer, ask, type Asking, type Question, questionsOf, waitForAnswer } from '../features/decisions/questions';
import { openDecision } from '../ledger/records/decision';
import { Halt } from './halt';
import type { RunContext } from './run-context';

/** How a door reaches the user. With neither of these, a question halts the role, and running it again goes on. */
export interface Person {
  /** Asks in the terminal. It is aborted if the answer comes from the panel first. */
  prompt?: (question: string, options: string[], signal: AbortSignal) => Promise<string | undefined>;
  /** Wait for an answer from the panel or another terminal. */
  wait?: boolean;
}

const LOOK_AGAIN_MS = 400;

export const isReachable = ({ prompt, wait }: Person): boolean => Boolean(prompt ?? wait);

/** Several questions are one record, and so one panel. Returns its id. */
export async function putQuestions(
  { ledger }: RunContext,
  role: string,
  asked: { question: string; options: string[] }[],
  more: Pick<Asking, 'free_text' | 'follows' | 'position'> = {},
): Promise<string> {
  const questions = asked.map(({ question, options }) => ({ question, options }));
  const record = {
    provider: 'ct2',
    role: `ct2-${role}`,
    kind: 'clarification',
    ...more,
    ...questions[0]!,
    ...(questions.length > 1 && { questions }),
  };
  return (await ask(ledger, record)).id;
}

async function promptFor(person: Person, questions: Question[], signal: AbortSignal): Promise<string[] | undefined> {
  const choices: string[] = [];
  for (const { question, options } of questions) {
    const choice = await person.prompt?.(question, options, signal);
    if (!choice) return undefined;
    choices.push(choice);
  }
  return choices;
}

/** One for each question. Empty if it was discarded, or once `isMoot` says that there is no point in waiting. */
export async function answersTo(
  context: RunContext,
  person: Person,
  id: string,
  { isMoot }: { isMoot?: () => boolean } = {},
): Promise<string[]> {
  const { ledger, progress } = context;
  let decision = openDecision(ledger, id);
  const questions = questionsOf(decision);
  if (decision.status === 'pending') {
    const { question, options } = questions[0]!;
    const way = `Answer in Needs You or with "ct2 decision answer ${id} --choice …", then run this again.`;
    if (!isReachable(person))
      throw new Halt(
        'user_input_pending',
        `${question}${options.length > 0 ? ` (${options.join(' / ')})` : ''}\n${way}`,
      );
    if (!person.prompt) context.say(`Waiting for your answer in Needs You: ${question}`);
    const answered = new AbortController();
    // An answer that comes second is refused, and the first one stands.
    const typed = promptFor(person, questions, answered.signal)
      .then((choices) => choices && answer(ledger, id, choices))
      .catch(() => undefined);
    try {
      while (decision.status === 'pending' && !isMoot?.())
        decision = await waitForAnswer(ledger, id, { signal: progress.signal, timeoutMs: LOOK_AGAIN_MS });
    } finally {
      answered.abort();
      await typed;
    }
  }
  const choices = decision.fields.choices as Record<string, string> | undefined;
  const given = choices ? questions.map((each) => choices[each.id]) : [decision.text('choice')];
  return decision.status === 'answered' ? given.filter((choice) => choice !== undefined) : [];
}
