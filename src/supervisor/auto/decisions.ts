/** Decision debt and assumptions: what holds a packet back before any of its code is written. */
import { findDecision } from '../../ledger/records/decision';
import { asProse } from '../../ledger/text/body';
import { Git } from '../../system/git';
import { withScratchCheckout } from '../../workflow/checkout/scratch';
import { newestBase } from '../../workflow/delivery/branches';
import { sendMessage } from '../../workflow/inbox';
import { runGate } from '../../workflow/repository-gates';
import { answersTo, isReachable, putQuestions } from '../person';
import { type Run, Stop } from './run';
import type { Row } from './tables';

export const MOST_OPEN_DECISIONS = 3;
const [GO_ON, LEAVE_OUT] = ['Build it all the same', 'Leave it out'];
const DISCARDED = 'Discarded: the choice is left to the engineer.';

/** Puts each new decision to the user, takes in their answers, and returns those that are still open. */
export async function openDecisions({ log, ledger, session }: Run): Promise<Row<'decision'>[]> {
  for (const { key, question, options, record } of log.all('decision').filter(({ answer }) => answer === undefined)) {
    const decision = record === undefined ? undefined : findDecision(ledger, record);
    if (!decision) log.set('decision', key, { record: await putQuestions(session, 'helm', [{ question, options }]) });
    else if (decision.status !== 'pending') log.set('decision', key, { answer: decision.text('choice') ?? DISCARDED });
  }
  return log.all('decision').filter(({ answer }) => answer === undefined);
}

/** Waits for the weightiest of them, or stops the run if nobody is there. */
export async function awaitDecision(run: Run, open: Row<'decision'>[]): Promise<void> {
  const weight = ({ irreversible, packets }: Row<'decision'>) => (irreversible ? 100 : 0) + packets.length;
  const { question, record, irreversible } = open.toSorted((a, b) => weight(b) - weight(a))[0]!;
  const debt =
    open.length > MOST_OPEN_DECISIONS
      ? `${open.length} decisions are open, and more than ${MOST_OPEN_DECISIONS} stop the building. `
      : '';
  const blocker = `${debt}${question} Answer in Needs You, or with "ct2 decision answer ${record}".`;
  if (!isReachable(run.person)) throw new Stop(irreversible ? 'irreversible' : 'authority', blocker);
  run.note({ owner: 'you', blocker });
  await answersTo(run.session, run.person, record!, {
    isMoot: () => run.isPausing || run.session.millisecondsLeft <= 0,
  });
  run.note({ blocker: undefined });
  run.checkpoint('CT2', 'the next packet');
  run.session.assertWithinCaps();
}

/** Sends forge each answer that bears on a packet. False if one of them says to leave it out. */
export async function passOnAnswers(run: Run, { key, ticket }: Row<'packet'>): Promise<boolean> {
  const answered = run.log
    .all('decision')
    .filter(({ packets, answer }) => answer !== undefined && (packets.length === 0 || packets.includes(key)));
  if (answered.some(({ answer }) => answer === LEAVE_OUT)) return false;
  for (const { key: decision, question, answer } of answered) {
    const letter = {
      from: 'ct2-helm',
      to: 'ct2-forge',
      type: 'clarification',
      ticket,
      subject: 'A decision by the user',
      body: asProse(`${question}\n\n${answer}`),
    };
    await run.once(`told:${key}:${decision}`, () => Promise.resolve(sendMessage(run.ledger, letter)));
  }
  return true;
}

/** Checks the high-impact assumptions of a packet on the code that it will start from. A wrong one becomes a decision. */
export async function checkAssumptions(run: Run, { key: packet }: Row<'packet'>): Promise<boolean> {
  const { log, ledger, session } = run;
  const due = log
    .all('assumption')
    .filter((each) => each.impact === 'high' && each.holds === undefined && (each.packet ?? packet) === packet);
  if (due.length === 0) return true;
  run.checkpoint('helm', due[0]!.text);
  const commit = log.tip ?? (await newestBase(ledger, new Git(ledger.project))) ?? 'HEAD';
  await withScratchCheckout(ledger, commit, session.progress, async (workdir) => {
    for (const { key, text, check, packet: owner } of due) {
      const { status, evidence } = await runGate(ledger, { name: `assumption ${key}`, command: check }, log.subject, {
        ...session.progress,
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
