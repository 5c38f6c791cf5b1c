import { agentFor } from '../../agents/choose';
import { submitTicket } from '../../app/submit-ticket';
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
import { ensurePlan } from './plan';
import { noteProgress, progressOf } from './progress';
import { enterWorkplace } from './workplace';

const DEFAULT_CALLS = 6;

export interface BuildOutcome {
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
  toFix?: string[];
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

async function buildAndSubmit(
  job: AgentJob,
  chosen: Ticket,
  { push, hold, toFix, beforeBuild }: ForgeOptions,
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

  const known = await briefing(context, ticket);
  const plan = await ensurePlan(job, ticket, workdir, known);
  const task = { ticket, workdir, briefing: [...known, ...quoted('The plan', plan)] };
  await beforeBuild?.(job, task);
  await buildUntilProven(job, task, toFix);
  if (hold) return 'Built, and held for its pull request.';

  job.doing('submit');
  // A pull request that is open was asked for, and would otherwise fall behind.
  const pushes = push ?? job.assignment.agent.settings.push ?? pullRequestOf(ticket) !== undefined;
  const { warnings } = await submitTicket(ledger, ticket.name, { ...context.progress, trustProof: true, push: pushes });
  warnings.forEach(({ message }) => context.warn(message));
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
export async function forgeTicket(
  context: RunContext,
  ticket: Ticket,
  options: ForgeOptions = {},
): Promise<BuildOutcome> {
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
      assertAnswered(context, ticket);
      return { ticket: ticket.name, state: 'review_pending', evidence: await buildAndSubmit(job, ticket, options) };
    } catch (error) {
      const halt = asHalt(error);
      const isThere = new Catalog(ledger).withId(ticket.id).length === 1;
      const question = reportHalt(ledger, 'forge', isThere ? ticket.id : undefined, halt);
      if (question && halt.state === 'user_input_pending')
        noteProgress(ledger, openTicket(ledger, ticket.name), { question });
      return { ticket: ticket.name, state: halt.state, evidence: halt.message, isGeneral: halt.options.isGeneral };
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
