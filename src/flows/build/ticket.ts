import { agentFor } from '../../agents/choose';
import { type SubmitRequest, submitTicket } from '../../app/submit-ticket';
import { pullRequestOf } from '../../core/git/branches/push';
import { submitProblems } from '../../core/lifecycle/submit';
import { blocksOn, dismiss } from '../../core/tickets/blocked-messages';
import { refuseUnless } from '../../core/tickets/gate-check';
import { DRIFT } from '../../core/tickets/sealing/drift';
import { recordRoleEvent } from '../../features/goals/role-ledger';
import { Refusal } from '../../ledger/model/problem';
import { autoplanHold } from '../../ledger/records/autoplan';
import { readSidecars } from '../../ledger/records/sidecar';
import { withLedgerLock } from '../../ledger/store/lock';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { AgentJob } from '../../runtime/agent-job';
import { forbiddenWrite, quarantine } from '../../runtime/guard/undo';
import { asHalt, Halt, reportHalt, type WaitState } from '../../runtime/halt';
import { quoted } from '../../runtime/prompt';
import type { RunContext } from '../../runtime/run-context';
import { briefing } from './briefing';
import { type BuildTask, buildUntilProven } from './build';
import { noteEdits } from './edits';
import { assertAllHeard, MessageWaiting, quotedMessages, readInbox } from './messages';
import { ensurePlan } from './plan';
import { noteProgress, progressOf } from './progress';
import { enterWorkplace, Overtaken } from './workplace';

const DEFAULT_CALLS = 6;

export interface BuildOutcome {
  ticket: string;
  state: WaitState;
  evidence: string;
  /** The same thing would stop any other ticket. */
  isGeneral?: boolean;
  /** Somebody else got there first, so it can simply be looked at again. */
  isOvertaken?: boolean;
}

export interface ForgeOptions {
  push?: boolean;
  maxCalls?: number;
  /** Stop short of submitting, once the work is proven and committed. */
  hold?: boolean;
  /** What others have found wrong with the work so far. */
  toFix?: string[];
  /** The larger request that the ticket is a part of. */
  background?: string;
  beforeBuild?: (job: AgentJob, task: BuildTask) => Promise<void>;
}

/** No review of this round can be real before it is submitted. */
async function assertUnreviewed({ ledger }: RunContext, { id, round }: Ticket): Promise<void> {
  const early = readSidecars(ledger, id, round).map(({ path }) => path);
  if (early.length === 0) return;
  const folder = await withLedgerLock(ledger, () => quarantine(ledger, early));
  const evidence = `${early.join(', ')} appeared before the work was submitted, and is now in ${folder}/.`;
  throw new Halt('blocked_by_policy', evidence, forbiddenWrite('forge'));
}

/** False if a message has come that the builder has yet to read. */
export async function submitUnlessMessaged(
  context: RunContext,
  ticket: Ticket,
  push: SubmitRequest['push'],
): Promise<boolean> {
  const { ledger } = context;
  const beforeMove = () => assertAllHeard(ledger, openTicket(ledger, ticket.name));
  try {
    beforeMove();
    const { warnings } = await submitTicket(ledger, ticket.name, {
      ...context.progress,
      trustProof: true,
      push,
      beforeMove,
    });
    warnings.forEach(({ message }) => context.warn(message));
    return true;
  } catch (error) {
    if (error instanceof MessageWaiting) return false;
    throw error;
  }
}

async function buildAndSubmit(
  job: AgentJob,
  chosen: Ticket,
  { push, hold, toFix, background, beforeBuild }: ForgeOptions,
): Promise<string> {
  const { context } = job;
  const { ledger } = context;
  const { ticket, workdir } = await enterWorkplace(job, chosen);
  refuseUnless(
    ticket,
    'built',
    submitProblems(ledger, ticket, undefined).filter(({ code }) => code === DRIFT || code === 'submit_gate_round'),
  );
  await assertUnreviewed(context, ticket);
  await context.syncAndBackup();
  await noteEdits(ledger, ticket, workdir);

  const [known, messages] = [await briefing(context, ticket, background), await readInbox(ledger, ticket)];
  const plan = await ensurePlan(job, ticket, workdir, [...known, ...quotedMessages(messages)]);
  const task = { ticket, workdir, messages, briefing: [...known, ...quoted('The plan', plan)] };
  await beforeBuild?.(job, task);
  await buildUntilProven(job, task, toFix);
  if (hold) return 'Built, and held for its pull request.';

  // A pull request that is open was asked for, and would otherwise fall behind.
  const pushes = push ?? job.assignment.agent.settings.push ?? pullRequestOf(ticket) !== undefined;
  job.doing('submit');
  while (!(await submitUnlessMessaged(context, ticket, pushes))) await buildUntilProven(job, task);
  for (const { name, cause } of blocksOn(ledger, ticket.id, 'forge'))
    if (cause !== 'forbidden-write') await dismiss(ledger, name);
  return `Submitted for round ${ticket.round}.`;
}

function assertAnswered({ ledger }: RunContext, ticket: Ticket): void {
  const question = blocksOn(ledger, ticket.id).find(({ name }) => name === progressOf(ledger, ticket).question);
  if (question)
    throw new Halt('user_input_pending', `${question.body}\nAnswer with: ct2 inbox reply ${question.name} --body TEXT`);
}

/** Carries one ticket to review, or to the wait state that says why not. */
export async function forgeTicket(run: RunContext, ticket: Ticket, options: ForgeOptions = {}): Promise<BuildOutcome> {
  const context = run.with({ actor: 'forge' });
  const { ledger } = context;
  const held = options.hold ? undefined : autoplanHold(ledger, ticket.id);
  if (held) throw new Refusal('busy', `${ticket.name} is not built. ${held}`);
  const agent = agentFor(ledger, 'forge');
  const assignment = {
    role: 'forge',
    agent,
    ticket: ticket.id,
    maxCalls: options.maxCalls ?? agent.settings.max_calls ?? DEFAULT_CALLS,
  } as const;
  const outcome = await AgentJob.work(context, assignment, async (job): Promise<BuildOutcome> => {
    try {
      context.assertMayGoOn();
      if (!ledger.exists(ticket.path)) throw new Overtaken('conflict', `${ticket.name} was moved just now.`);
      assertAnswered(context, ticket);
      return { ticket: ticket.name, state: 'review_pending', evidence: await buildAndSubmit(job, ticket, options) };
    } catch (error) {
      const halt = asHalt(error);
      const isThere = new Catalog(ledger).withId(ticket.id).length === 1;
      const question = reportHalt(ledger, 'forge', isThere ? ticket.id : undefined, halt);
      if (question && halt.state === 'user_input_pending')
        noteProgress(ledger, openTicket(ledger, ticket.name), { question });
      const [{ isGeneral }, isOvertaken] = [halt.options, error instanceof Overtaken];
      return { ticket: ticket.name, state: halt.state, evidence: halt.message, isGeneral, isOvertaken };
    }
  });
  const { state: wait_state, evidence } = outcome;
  await recordRoleEvent(ledger, 'forge', context.options.goal, {
    type: 'wait_state',
    wait_state,
    ticket: ticket.name,
    evidence,
  });
  return outcome;
}
