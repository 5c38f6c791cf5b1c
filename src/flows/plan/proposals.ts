/** Tickets as an agent proposes them. Each is put through the real seal gate before anything is written. */
import * as z from 'zod/mini';
import sealing from '../../../spec/steps/sealing.md';
import { createTicket, type NewTicket, readTemplate, renderDraft, titleFault } from '../../core/tickets/create';
import { problemsOf } from '../../core/tickets/gate-check';
import { draftChecks } from '../../core/tickets/sealing/seal-gate';
import { OPEN_STATES, PRIORITIES } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { Catalog } from '../../ledger/tickets/catalog';
import { unbindable } from '../../ledger/tickets/criteria';
import { Ticket, ticketFile } from '../../ledger/tickets/ticket';

/** The kinds of work, each of which is gone about in its own way. */
export const KINDS = ['task', 'bug', 'tdd', 'cleanup', 'removal', 'design'] as const;

export const Proposal = z.object({
  key: z.string(),
  title: z.string(),
  priority: z.optional(z.enum(PRIORITIES)),
  requirements: z.array(z.string()),
  constraints: z.array(z.string()),
  context: z.string(),
  touched_files: z.array(z.string()),
  depends_on: z.optional(z.array(z.string())),
  criteria: z.array(
    z.object({ text: z.string(), check: z.optional(z.string()), covers: z.optional(z.array(z.int())) }),
  ),
});
export type Proposal = z.infer<typeof Proposal>;

/** For every prompt that asks for tickets. */
export const SEALING_RULES = `## What a ticket needs\n\n${sealing.trim()}`;

const SHOWN_TICKETS = 200;

/** So that a planner proposes nothing twice, and can depend on what is there. */
export const openTicketsText = (ledger: Ledger): string =>
  [...new Catalog(ledger).tickets(OPEN_STATES)]
    .slice(-SHOWN_TICKETS)
    .map(({ id, state, title, touchedFiles }) => `${id} (${state}) ${title}: ${touchedFiles.join(', ')}`)
    .join('\n');

const draftOf = (proposal: Proposal, dependsOn: string[]): NewTicket => ({
  title: proposal.title,
  priority: proposal.priority,
  requirements: proposal.requirements,
  constraints: proposal.constraints,
  context: proposal.context,
  touchedFiles: proposal.touched_files,
  criteria: proposal.criteria.map(({ text, check }) => ({ text, commands: check?.trim() ? [check] : [] })),
  dependsOn,
});

/** Dependencies first. Those on a cycle, or behind one, are left out. */
export function inBuildOrder<Each extends Pick<Proposal, 'key' | 'depends_on'>>(proposals: Each[]): Each[] {
  const ordered: Each[] = [];
  const isPending = (key: string) => proposals.some((each) => each.key === key && !ordered.includes(each));
  for (let next; (next = proposals.find((each) => !ordered.includes(each) && !each.depends_on?.some(isPending)));)
    ordered.push(next);
  return ordered;
}

export const outsideCode = (file: string): boolean => /^([/\\~]|\w:)|(^|[/\\])(\.\.|\.git|\.ct2)([/\\]|$)/.test(file);

export function sealFaults(ledger: Ledger, proposal: Proposal, keys: string[] = []): string[] {
  const unusable = [
    titleFault(proposal.title),
    ...proposal.criteria.map(({ check }) => (check?.trim() ? unbindable(check) : undefined)),
    ...proposal.touched_files.map((file) =>
      outsideCode(file) ? `${file} is not part of the project's code.` : undefined,
    ),
  ].filter((fault) => fault !== undefined);
  if (unusable.length > 0) return unusable;
  const existing = (proposal.depends_on ?? []).filter((key) => !keys.includes(key));
  const draft = new Ticket(
    ticketFile('draft', '0-proposal.md'),
    renderDraft(readTemplate(ledger), '0', draftOf(proposal, existing)),
  );
  return draft.fault
    ? [draft.fault.message]
    : problemsOf(draftChecks(new Catalog(ledger), draft)).map(({ message }) => message);
}

export function proposalFaults(ledger: Ledger, proposals: Proposal[]): string[] {
  const keys = proposals.map(({ key }) => key);
  const ordered = inBuildOrder(proposals);
  const cycle = proposals.filter((each) => !ordered.includes(each)).map(({ key }) => key);
  return [
    ...(new Set(keys).size < keys.length ? ['Two tickets have the same key.'] : []),
    ...(cycle.length > 0 ? [`These tickets wait for each other in a dependency cycle: ${cycle.join(', ')}.`] : []),
    ...proposals.flatMap((proposal) =>
      [...new Set(sealFaults(ledger, proposal, keys))].map((fault) => `Ticket "${proposal.key}": ${fault}`),
    ),
  ];
}

/**
 * Writes a draft for each, and returns their names by key. Each is marked with its `origin` and key, so that after a
 * kill none is written twice.
 */
export async function writeDrafts(
  ledger: WritableLedger,
  origin: string,
  proposals: Proposal[],
  fields: NewTicket['fields'] = {},
): Promise<Map<string, Ticket>> {
  const markOf = (key: string) => `${origin}/${key.replace(/[^\w-]/g, (unit) => `_${unit.charCodeAt(0)}`)}`;
  const open = [...new Catalog(ledger).tickets(OPEN_STATES)];
  const drafts = new Map<string, Ticket>();
  for (const proposal of inBuildOrder(proposals)) {
    const dependsOn = (proposal.depends_on ?? []).map((key) => drafts.get(key)?.id ?? key);
    const written = open.find(({ front }) => front.text('planned-by') === markOf(proposal.key));
    drafts.set(
      proposal.key,
      written ??
        (await createTicket(ledger, {
          ...draftOf(proposal, dependsOn),
          fields: { ...fields, 'planned-by': markOf(proposal.key) },
        })),
    );
  }
  return drafts;
}
