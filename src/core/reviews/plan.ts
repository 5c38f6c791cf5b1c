import { paths } from '../../ledger/model/paths';
import type { State } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { createFile, replaceFile } from '../../ledger/store/disk';
import { openForWriting, withLedgerLock } from '../../ledger/store/lock';
import { setFields } from '../../ledger/text/frontmatter-edit';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { lessonsForWork } from './lessons';
import { blockersOfLastRound, RESOLUTIONS } from './rework';

export const PLANNED_STATES: readonly State[] = ['in-progress', 'in-review', 'done'];

/** The plan of the ticket's current round, Markdown first. */
export const planPath = (ledger: Ledger, { id, round }: Ticket): string | undefined =>
  [paths.plan(id, round), paths.plan(id, round, 'json')].find((path) => ledger.exists(path));

/** Ids only, since the lenses read the plan and must not see the lessons. */
export const lessonsConsulted = (ledger: Ledger, { touchedFiles }: Ticket): string =>
  `Lessons consulted: ${
    lessonsForWork(ledger, touchedFiles)
      .map(({ id }) => id)
      .join(', ') || 'none'
  }`;

/** Blockers are left out on purpose: naming one is what resolves it. */
function planTemplate(ledger: Ledger, ticket: Ticket): string {
  const list = (items: string[]) => items.map((item) => `- ${item}\n`).join('');
  const rework = blockersOfLastRound(ledger, ticket).length > 0;
  return [
    `# Plan for ${ticket.id}, round ${ticket.round}\n`,
    `${lessonsConsulted(ledger, ticket)}\n`,
    `## Files\n${list(ticket.touchedFiles)}`,
    `## How each criterion will be met\n${list(ticket.criteria.map(({ number, label }) => `AC${number}: ${label}`))}`,
    ...(rework
      ? [`## ${RESOLUTIONS}\n<!-- One line for each blocker of the last round: its title, then what changed. -->\n`]
      : []),
  ].join('\n');
}

/** Returns this round's plan, which is started from a template if there is none. */
export function startPlan(ledger: Ledger, ticket: Ticket): string {
  const existing = planPath(ledger, ticket);
  if (existing) return existing;
  const path = paths.plan(ticket.id, ticket.round);
  createFile(openForWriting(ledger), path, planTemplate(ledger, ticket));
  return path;
}

export interface PlanReport {
  ticket: string;
  state: State;
  round: string;
  plan_required: boolean;
  plan_exists: boolean;
  ok: boolean;
  warnings: string[];
}

function planWarnings(ledger: Ledger, path: string): string[] {
  const text = ledger.readIfAble(path) ?? '';
  if (text.trim() === '') return [`${path} is empty.`];
  const lacksLessons = path.endsWith('.md') && !/^lessons consulted:/im.test(text);
  return lacksLessons ? [`${path} has no "Lessons consulted:" line.`] : [];
}

export function auditPlans(ledger: Ledger): PlanReport[] {
  return Array.from(new Catalog(ledger).tickets(PLANNED_STATES), (ticket) => {
    const path = planPath(ledger, ticket);
    return {
      ticket: ticket.name,
      state: ticket.state,
      round: String(ticket.round),
      plan_required: !ticket.planExemption,
      plan_exists: path !== undefined,
      ok: Boolean(path ?? ticket.planExemption),
      warnings: path ? planWarnings(ledger, path) : [],
    };
  });
}

export const BUILT_BY_HAND = 'built by hand';

/** A person need write no plan. Where there is none, or only the template, the ticket says why. */
export function exemptFromPlan(ledger: WritableLedger, query: string): Promise<void> {
  return withLedgerLock(ledger, () => {
    const ticket = openTicket(ledger, query, ['in-progress']);
    const path = planPath(ledger, ticket);
    if (ticket.planExemption || (path && ledger.read(path) !== planTemplate(ledger, ticket))) return;
    replaceFile(ledger, ticket.path, setFields(ticket.text, { 'plan-exempt': BUILT_BY_HAND }), ticket.text);
  });
}
