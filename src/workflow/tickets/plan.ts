import type { Ledger } from '../../ledger/ledger';
import { paths } from '../../ledger/paths';
import { assertWritable } from '../../ledger/protocol';
import { readSidecars, type WrittenFinding } from '../../ledger/records/sidecar';
import { createFile } from '../../ledger/store/disk';
import { Body, meaningfulText } from '../../ledger/text/body';
import { parseObject } from '../../ledger/text/json';
import { splitLines } from '../../ledger/text/lines';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { State } from '../../ledger/vocabulary';

export const RESOLUTIONS = 'Rework Resolutions';
export const PLANNED_STATES: readonly State[] = ['in-progress', 'in-review', 'done'];

/** The plan of the ticket's current round, Markdown first. */
export const planPath = (ledger: Ledger, { id, round }: Ticket): string | undefined =>
  [paths.plan(id, round), paths.plan(id, round, 'json')].find((path) => ledger.exists(path));

const fold = (text: string): string => text.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim();

export interface Blocker extends WrittenFinding {
  /** The review that raised it. */
  sidecar: string;
  resolved: boolean;
}

function resolutionsText(
  ledger: Ledger,
  { id, round }: Ticket,
  markdown = ledger.readIfAble(paths.plan(id, round)),
): string {
  const stringsIn = (value: unknown): string[] =>
    typeof value === 'string'
      ? [value]
      : typeof value === 'object' && value
        ? Object.entries(value).flat().flatMap(stringsIn)
        : [];
  const json = parseObject(ledger.readIfAble(paths.plan(id, round, 'json')));
  const section = meaningfulText(new Body(splitLines(markdown ?? '')).section(RESOLUTIONS));
  return [section, ...stringsIn(json?.rework_resolutions)].join('\n');
}

/** The last round's blocking findings, each title once, and whether this round's plan answers it. */
export function blockersOfLastRound(ledger: Ledger, ticket: Ticket, unsavedPlan?: string): Blocker[] {
  if (ticket.round === 0) return [];
  const answers = fold(resolutionsText(ledger, ticket, unsavedPlan));
  const blockers = readSidecars(ledger, ticket.id, ticket.round - 1).flatMap(({ blockers, path }) =>
    blockers.map((finding) => ({ ...finding, sidecar: path, resolved: answers.includes(fold(finding.title)) })),
  );
  return blockers.filter(
    ({ title }, index) => blockers.findIndex((other) => fold(other.title) === fold(title)) === index,
  );
}

/** Blockers are left out on purpose: naming one is what resolves it. */
function planTemplate(ledger: Ledger, ticket: Ticket): string {
  const list = (items: string[]) => items.map((item) => `- ${item}\n`).join('');
  const rework = blockersOfLastRound(ledger, ticket).length > 0;
  return [
    `# Plan for ${ticket.id}, round ${ticket.round}\n`,
    'Lessons consulted: none\n',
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
  assertWritable(ledger);
  const path = paths.plan(ticket.id, ticket.round);
  createFile(ledger, path, planTemplate(ledger, ticket));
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
