import * as z from 'zod/mini';
import brief from '../../../spec/steps/plan.md';
import { BUILT_BY_HAND, lessonsConsulted, planPath } from '../../core/reviews/plan';
import { blockersOfLastRound, RESOLUTIONS } from '../../core/reviews/rework';
import { paths } from '../../ledger/model/paths';
import { replaceFile } from '../../ledger/store/disk';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { AgentJob } from '../../runtime/agent-job';
import { prompt, quoted } from '../../runtime/prompt';

const Plan = z.object({ plan: z.string().check(z.regex(/\S/)) });

/** Sees that the round has a plan that answers the last round's blockers, and returns it. */
export async function ensurePlan(
  job: AgentJob,
  ticket: Ticket,
  cwd: string,
  briefing: string[],
): Promise<string | undefined> {
  const { ledger } = job.context;
  const path = planPath(ledger, ticket);
  const existing = path && ledger.read(path);
  const open = (plan?: string) => blockersOfLastRound(ledger, ticket, plan).filter(({ resolved }) => !resolved);
  const blockers = open();
  if (blockers.length === 0 && (existing || (ticket.planExemption && ticket.planExemption !== BUILT_BY_HAND)))
    return existing;

  const rework = `End the plan with a section "## ${RESOLUTIONS}". Give each BLOCKING finding a line there: its exact title, then what will change.`;
  const { plan } = await job.ask({
    name: 'plan',
    cwd,
    prompt: prompt(brief, briefing, quoted('The plan so far', existing), blockers.length > 0 ? rework : []),
    answer: Plan,
    faultsOf: ({ plan }) =>
      open(plan).map(({ title }) => `"## ${RESOLUTIONS}" does not answer the blocker "${title}".`),
  });
  const head = `# Plan for ${ticket.id}, round ${ticket.round}\n\n${lessonsConsulted(ledger, ticket)}`;
  const file = paths.plan(ticket.id, ticket.round);
  const earlier = ledger.read(file);
  // A person's own words stay, above what the agent adds.
  const text = `${earlier?.replace(`## ${RESOLUTIONS}`, '## Earlier resolutions').trim() ?? head}\n\n${plan.trim()}\n`;
  replaceFile(ledger, file, text, earlier);
  return text;
}
