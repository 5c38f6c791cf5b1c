/** Every question to a person is a decision record, so it is in Needs You and survives the command that asked it. */
import { openDecision } from '../ledger/records/decision';
import { answer, ask, questionsOf, waitForAnswer } from '../workflow/decisions/questions';
import { Halt } from './halt';
import type { Session } from './session';

/** How a door reaches the user. With neither of these, a question halts the role, and running it again goes on. */
export interface Person {
  /** Asks in the terminal. It is aborted if the answer comes from the panel first. */
  prompt?: (question: string, options: string[], signal: AbortSignal) => Promise<string | undefined>;
  /** Wait for an answer from the panel or another terminal. */
  wait?: boolean;
}

export const isReachable = ({ prompt, wait }: Person): boolean => Boolean(prompt ?? wait);

export const putQuestion = async (
  { ledger }: Session,
  role: string,
  question: string,
  options: string[],
  ticket?: string,
): Promise<string> =>
  (await ask(ledger, { provider: 'ct2', role: `ct2-${role}`, kind: 'clarification', question, options, ticket })).id;

/** Undefined if the question was discarded. */
export async function answerTo(session: Session, person: Person, id: string): Promise<string | undefined> {
  const { ledger, progress } = session;
  const asked = openDecision(ledger, id);
  const { question, options } = questionsOf(asked)[0]!;
  if (asked.status === 'pending' && !isReachable(person)) {
    const choices = options.length > 0 ? ` (${options.join(' / ')})` : '';
    throw new Halt(
      'user_input_pending',
      `${question}${choices}\nAnswer in Needs You or with "ct2 decision answer ${id} --choice …", then run this again.`,
    );
  }
  const settled = new AbortController();
  if (asked.status === 'pending' && !person.prompt) session.say(`Waiting for your answer in Needs You: ${question}`);
  const typed = asked.status === 'pending' ? person.prompt?.(question, options, settled.signal) : undefined;
  // An answer that comes second is refused, and the first one stands.
  const recorded = typed?.then((choice) => (choice ? answer(ledger, id, [choice]) : undefined)).catch(() => undefined);
  const decision = await waitForAnswer(ledger, id, { signal: progress.signal }).finally(() => settled.abort());
  await recorded;
  return decision.status === 'answered' ? decision.text('choice') : undefined;
}
