/** Decision debt and assumptions: what holds a packet back before any of its code is written. */
import { newestBase } from '../../core/git/branches/branches';
import { withCleanCheckout } from '../../core/git/checkouts/clean-checkout';
import { sendMessage } from '../../core/tickets/inbox';
import { runGate } from '../../core/verify/repository-gates';
import { withdraw } from '../../features/decisions/questions';
import { findDecision } from '../../ledger/records/decision';
import { asProse } from '../../ledger/text/body';
import { answersTo, isReachable, putQuestions } from '../../runtime/ask-person';
import { Git } from '../../system/git';
import { Stop, type SupervisedRun } from './run';
import type { LogRow, Tables } from './tables';

export const MOST_OPEN_DECISIONS = 3;
const [GO_ON, LEAVE_OUT] = ['Build it all the same', 'Leave it out'];
const WITHDRAWN = 'No longer asked.';
const DISCARDED = 'Discarded: the choice is left to the engineer.';

/** Puts each new decision to the user, takes in their answers, and returns those that are still open. */
export async function openDecisions({ log, ledger, context }: SupervisedRun): Promise<LogRow<'decision'>[]> {
  for (const row of log.all('decision').filter(({ answer }) => answer === undefined)) {
    const { key, question, options, record, irreversible } = row;
    const decision = record === undefined ? undefined : findDecision(ledger, record);
    // Discarding such a question allows nothing.
    const isOwed = decision?.status === 'expired' && (irreversible || key.startsWith('assumption:'));
    if (!decision || isOwed)
      log.set('decision', key, { record: await putQuestions(context, 'helm', [{ question, options }]) });
    else if (decision.status !== 'pending') log.set('decision', key, { answer: decision.text('choice') ?? DISCARDED });
  }
  return log.all('decision').filter(({ answer }) => answer === undefined);
}

/** Waits for the weightiest of them, or stops the run if nobody is there. */
export async function awaitDecision(run: SupervisedRun, open: LogRow<'decision'>[]): Promise<void> {
  const weight = ({ irreversible, packets }: LogRow<'decision'>) => (irreversible ? 100 : 0) + packets.length;
  const { question, record, irreversible } = open.toSorted((a, b) => weight(b) - weight(a))[0]!;
  const debt =
    open.length > MOST_OPEN_DECISIONS
      ? `${open.length} decisions are open, and more than ${MOST_OPEN_DECISIONS} stop the building. `
      : '';
  const blocker = `${debt}${question} Answer in Needs You, or with "ct2 decision answer ${record}".`;
  if (!isReachable(run.person)) throw new Stop(irreversible ? 'irreversible' : 'authority', blocker);
  run.note({ owner: 'you', blocker });
  await answersTo(run.context, run.person, record!, {
    isMoot: () => run.isPausing || run.context.millisecondsLeft <= 0,
  });
  run.note({ blocker: undefined });
  run.checkpoint('CT2', 'the next packet');
  run.context.assertWithinCaps();
}

/** Takes back the open questions, but for one. */
export async function withdrawDecisions(
  { log, ledger }: Pick<SupervisedRun, 'log' | 'ledger'>,
  but?: string,
): Promise<void> {
  for (const { key, record = '' } of log
    .all('decision')
    .filter(({ key, answer }) => key !== but && answer === undefined)) {
    if (findDecision(ledger, record)?.status === 'pending') await withdraw(ledger, record);
    log.set('decision', key, { answer: WITHDRAWN });
  }
}

/** For a run that can do nothing else meanwhile. The answer is kept, so it is asked once. */
export async function decide(
  run: SupervisedRun,
  key: string,
  decision: Omit<Tables['decision'], 'packets'>,
): Promise<string> {
  const { log } = run;
  const known = log.get('decision', key);
  if (known?.answer !== undefined && known.answer !== WITHDRAWN) return known.answer;
  if (!known || known.answer)
    log.set('decision', key, { ...decision, packets: [], answer: undefined, record: undefined });
  await withdrawDecisions(run, key);
  for (let open; (open = await openDecisions(run)).length > 0;) await awaitDecision(run, open);
  return log.get('decision', key)!.answer!;
}

const answersFor = ({ log }: SupervisedRun, { key }: LogRow<'packet'>) =>
  log
    .all('decision')
    .filter(
      ({ packets, answer }) =>
        answer !== undefined && answer !== WITHDRAWN && (packets.length === 0 || packets.includes(key)),
    );

export const isUnwanted = (run: SupervisedRun, packet: LogRow<'packet'>): boolean =>
  answersFor(run, packet).some(({ answer }) => answer === LEAVE_OUT);

/** Sends forge each answer that bears on a packet. */
export async function passOnAnswers(run: SupervisedRun, packet: LogRow<'packet'>): Promise<void> {
  const { key, ticket } = packet;
  for (const { key: decision, question, answer } of answersFor(run, packet)) {
    const letter = {
      from: 'ct2-helm',
      to: 'ct2-forge',
      type: 'clarification',
      ticket,
      subject: 'A decision by the user',
      body: asProse(`${question}\n\n${answer}`),
    };
    await run.log.once(`told:${key}:${decision}`, () => Promise.resolve(sendMessage(run.ledger, letter)));
  }
}

/** Checks the high-impact assumptions of a packet on the code that it will start from. A wrong one becomes a decision. */
export async function checkAssumptions(run: SupervisedRun, { key: packet }: LogRow<'packet'>): Promise<boolean> {
  const { log, ledger, context } = run;
  const due = log
    .all('assumption')
    .filter((each) => each.impact === 'high' && each.holds === undefined && (each.packet ?? packet) === packet);
  if (due.length === 0) return true;
  run.checkpoint('helm', due[0]!.text);
  const commit = log.tip ?? (await newestBase(ledger, new Git(ledger.project))) ?? 'HEAD';
  await withCleanCheckout(ledger, commit, context.progress, async (workdir) => {
    for (const { key, text, check, packet: owner } of due) {
      const { status, evidence } = await runGate(ledger, { name: `assumption ${key}`, command: check }, log.subject, {
        ...context.progress,
        workdir,
      });
      const question = `The plan assumes: ${text} Its check fails (${check}). What now?`;
      const packets = owner ? [owner] : log.all('packet').flatMap((each) => (each.state === 'done' ? [] : each.key));
      if (status !== 'passed')
        log.set('decision', `assumption:${key}`, { question, options: [GO_ON, LEAVE_OUT], packets });
      log.set('assumption', key, { holds: status === 'passed', evidence });
    }
  });
  return due.every(({ holds }) => holds);
}
