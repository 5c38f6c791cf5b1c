import { agentFor } from '../../agents/choose';
import { Refusal } from '../../ledger/problem';
import { autoplanHold } from '../../ledger/records/autoplan';
import { readSidecars } from '../../ledger/records/sidecar';
import { withLedgerLock } from '../../ledger/store/lock';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { blocksOn, dismiss } from '../../workflow/attention/blocked';
import { pullRequestOf, pushBranch } from '../../workflow/delivery/push';
import { refuseUnless } from '../../workflow/gates/check';
import { DRIFT } from '../../workflow/gates/drift';
import { recordRoleEvent } from '../../workflow/goals/role-ledger';
import { submit, submitProblems } from '../../workflow/moves/submit';
import { quarantine, TRESPASS } from '../../workflow/step-guard/undo';
import { asHalt, Halt, tellHelm, type WaitState } from '../halt';
import { quoted } from '../prompt';
import type { Session } from '../session';
import { Shift } from '../shift';
import { briefing } from './briefing';
import { buildUntilProven, type Job } from './build';
import { noteEdits } from './edits';
import { ensurePlan } from './plan';
import { noteProgress, progressOf } from './progress';
import { enterWorkplace } from './workplace';

const DEFAULT_CALLS = 6;

export interface Outcome {
  ticket: string;
  state: WaitState;
  evidence: string;
  /** The same thing would stop any other ticket. */
  isGeneral?: boolean;
}

export interface ForgeOptions {
  push?: boolean;
  maxCalls?: number;
  /** Stop short of submitting, once the work is proven and committed. */
  hold?: boolean;
  /** What others have found wrong with the work so far. */
  mend?: string[];
  beforeBuild?: (shift: Shift, job: Job) => Promise<void>;
}

/** No review of this round can be real before it is submitted. */
async function assertUnreviewed({ ledger }: Session, { id, round }: Ticket): Promise<void> {
  const early = readSidecars(ledger, id, round).map(({ path }) => path);
  if (early.length === 0) return;
  const folder = await withLedgerLock(ledger, () => quarantine(ledger, early));
  const evidence = `${early.join(', ')} appeared before the work was submitted, and is now in ${folder}/.`;
  throw new Halt('blocked_by_policy', evidence, { tell: `forge ${TRESPASS}` });
}

async function carryToReview(
  shift: Shift,
  chosen: Ticket,
  { push, hold, mend, beforeBuild }: ForgeOptions,
): Promise<string> {
  const { session } = shift;
  const { ledger } = session;
  const { ticket, workdir } = await enterWorkplace(shift, chosen);
  refuseUnless(
    ticket,
    'built',
    submitProblems(ledger, ticket, undefined).filter(({ code }) => code === DRIFT || code === 'submit_gate_round'),
  );
  await assertUnreviewed(session, ticket);
  await session.catchUp();
  await noteEdits(ledger, ticket, workdir);

  const known = await briefing(session, ticket);
  const plan = await ensurePlan(shift, ticket, workdir, known);
  const job = { ticket, workdir, briefing: [...known, ...quoted('The plan', plan)] };
  await beforeBuild?.(shift, job);
  await buildUntilProven(shift, job, mend);
  if (hold) return 'Built, and held for its pull request.';

  shift.doing('submit');
  // A pull request that is open was asked for, and would otherwise fall behind.
  if (push ?? shift.post.agent.settings.push ?? pullRequestOf(ticket))
    session.relay(await pushBranch(ledger, ticket.name));
  const { warnings } = await submit(ledger, ticket.name, { ...session.progress, trustProof: true });
  warnings.forEach(({ message }) => session.warn(message));
  for (const { name, subject } of blocksOn(ledger, ticket.id, 'forge'))
    if (!subject.endsWith(TRESPASS)) await dismiss(ledger, name);
  return `Submitted for round ${ticket.round}.`;
}

function assertAnswered({ ledger }: Session, ticket: Ticket): void {
  const question = blocksOn(ledger, ticket.id).find(({ name }) => name === progressOf(ledger, ticket).question);
  if (question)
    throw new Halt('user_input_pending', `${question.body}\nAnswer with: ct2 inbox reply ${question.name} --body TEXT`);
}

/** Carries one ticket to review, or to the wait state that says why not. */
export async function forgeTicket(session: Session, ticket: Ticket, options: ForgeOptions = {}): Promise<Outcome> {
  const { ledger } = session;
  const held = options.hold ? undefined : autoplanHold(ledger, ticket.id);
  if (held) throw new Refusal('busy', `${ticket.name} is not built. ${held}`);
  const agent = agentFor(ledger, 'forge');
  const post = {
    role: 'forge',
    agent,
    ticket: ticket.id,
    maxCalls: options.maxCalls ?? agent.settings.max_calls ?? DEFAULT_CALLS,
  } as const;
  const outcome = await Shift.work(session, post, async (shift): Promise<Outcome> => {
    try {
      session.assertMayGoOn();
      assertAnswered(session, ticket);
      return { ticket: ticket.name, state: 'review_pending', evidence: await carryToReview(shift, ticket, options) };
    } catch (error) {
      const halt = asHalt(error);
      const isThere = new Catalog(ledger).withId(ticket.id).length === 1;
      const question = tellHelm(ledger, 'forge', isThere ? ticket.id : undefined, halt);
      if (question && halt.state === 'user_input_pending')
        noteProgress(ledger, openTicket(ledger, ticket.name), { question });
      return { ticket: ticket.name, state: halt.state, evidence: halt.message, isGeneral: halt.options.isGeneral };
    }
  });
  const { state: wait_state, evidence } = outcome;
  await recordRoleEvent(ledger, 'forge', session.options.goal, {
    type: 'wait_state',
    wait_state,
    ticket: ticket.name,
    evidence,
  });
  return outcome;
}
