/** A canvas as the user is editing it, and the way to and from the protocol's answer. It runs in the page too. */
import * as z from 'zod/mini';
import { isOneOf, PRIORITIES } from '../../ledger/model/vocabulary';
import { Canvas, SCOPE_STATES } from './spec';

const INTERPRETATIONS = ['unconfirmed', 'confirmed', 'needs-fix'] as const;
const texts = z.array(z.string());

export const Plan = z.object({
  interpretation: z.enum(INTERPRETATIONS),
  correction: z.string(),
  scope: z.array(z.object({ key: z.string(), label: z.string(), state: z.enum(SCOPE_STATES) })),
  tickets: z.array(
    z.object({ key: z.string(), title: z.string(), size: z.string(), items: texts, files: texts, dependsOn: texts }),
  ),
  criteria: z.array(
    z.object({
      key: z.string(),
      text: z.string(),
      accepted: z.boolean(),
      flagged: z.boolean(),
      ticket: z.string(),
      check: z.string(),
    }),
  ),
  priority: z.enum(PRIORITIES),
  dependency: z.string(),
  constraints: z.array(z.object({ key: z.string(), label: z.string(), text: z.string() })),
  note: z.string(),
});
export type Plan = z.infer<typeof Plan>;
export type PlannedTicket = Plan['tickets'][number];
export type PlannedCriterion = Plan['criteria'][number];

/** Hands out each name once. A repeat gets a number. */
function distinct(): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    let free = name;
    for (let count = 2; taken.has(free); count++) free = `${name} (${count})`;
    taken.add(free);
    return free;
  };
}

function ticketsOf({ tickets: proposed }: Canvas): PlannedTicket[] {
  const unique = distinct();
  const keys = (proposed ?? []).map(({ key }, index) => unique(key || `t${index + 1}`));
  // A proposal that says nothing of order is a chain.
  const isChain = proposed?.every(({ depends_on }) => !depends_on);
  return (proposed ?? []).map((ticket, index) => ({
    key: keys[index]!,
    title: ticket.title ?? '',
    size: ticket.size ?? '',
    items: ticket.items ?? [],
    files: ticket.touched_files ?? [],
    dependsOn: isChain ? keys.slice(Math.max(0, index - 1), index) : (ticket.depends_on ?? []),
  }));
}

export function planOf(canvas: Canvas): Plan {
  const [scopeKey, criterionKey] = [distinct(), distinct()];
  return {
    interpretation: 'unconfirmed',
    correction: '',
    scope: (canvas.scope ?? []).map(({ key, label, state }, index) => ({
      key: scopeKey(key || `s${index + 1}`),
      label: label ?? '',
      state: state ?? 'in',
    })),
    tickets: ticketsOf(canvas),
    criteria: (canvas.acceptance_criteria ?? []).map((criterion, index) => ({
      key: criterionKey(criterion.id || `a${index + 1}`),
      text: criterion.text ?? '',
      accepted: criterion.accepted ?? true,
      flagged: criterion.flagged ?? criterion.verifiable === false,
      ticket: criterion.ticket ?? '',
      check: criterion.check ?? '',
    })),
    priority: canvas.priority ?? 'medium',
    dependency: canvas.dependency ?? '',
    constraints: (canvas.constraints ?? []).map(({ label, text }, index) => ({
      key: `c${index + 1}`,
      label: label ?? '',
      text: text ?? '',
    })),
    note: '',
  };
}

/** Other tools' answers lack the keys that we add, and a stored answer has its scope sorted. The proposal supplies both. */
function completed(canvas: Canvas, given: Canvas): Canvas {
  const keys = ticketsOf(canvas).map(({ key }) => key);
  const proposed = canvas.tickets ?? [];
  const rankOf = ({ label }: { label?: string | null }) => {
    const index = canvas.scope?.findIndex((item) => item.label?.trim() === label) ?? -1;
    return index < 0 ? Number.MAX_SAFE_INTEGER : index;
  };
  return {
    ...given,
    scope: given.scope?.toSorted((a, b) => rankOf(a) - rankOf(b)),
    tickets: given.tickets?.map((ticket, position, all) => {
      const byTitle = proposed.findIndex(({ title }) => title === ticket.title);
      const index = byTitle < 0 && all.length === proposed.length ? position : byTitle;
      const { touched_files, depends_on } = proposed[index] ?? {};
      return { key: keys[index], touched_files, depends_on, ...ticket };
    }),
    acceptance_criteria: given.acceptance_criteria?.map((criterion) => {
      const { ticket, check } = canvas.acceptance_criteria?.find(({ text }) => text === criterion.text) ?? {};
      return { ticket, check, ...criterion };
    }),
  };
}

/** An answer may be partial, and in the page's shape or the canvas's. Whatever it leaves out or garbles stays as proposed. */
export function planFromAnswer(canvas: Canvas, answer: Record<string, unknown>): Plan {
  const { scope, interpretation, interpretation_fix: correction, note } = answer;
  const isByLabel = typeof scope === 'object' && scope !== null && !Array.isArray(scope);
  const given = {
    ...answer,
    scope: isByLabel
      ? Object.entries(scope as Record<string, unknown>).map(([label, state]) => ({ label, state }))
      : scope,
  };
  const parts = (['scope', 'tickets', 'acceptance_criteria', 'priority', 'dependency', 'constraints'] as const).flatMap(
    (key) => {
      const value = (given as Record<string, unknown>)[key];
      const parsed = value === undefined ? undefined : Canvas.shape[key].safeParse(value);
      return parsed?.success ? [[key, parsed.data] as const] : [];
    },
  );
  return {
    ...planOf(completed(canvas, { ...canvas, ...Object.fromEntries(parts) })),
    interpretation: isOneOf(INTERPRETATIONS, interpretation) ? interpretation : 'unconfirmed',
    correction: typeof correction === 'string' ? correction : '',
    note: typeof note === 'string' ? note : '',
  };
}

export const filled = (items: string[]): string[] => items.map((item) => item.trim()).filter(Boolean);

export const keptCriteria = ({ criteria }: Plan): PlannedCriterion[] =>
  criteria.filter(({ accepted, text }) => accepted && text.trim() !== '');

/** A criterion that names no proposal belongs to the first. */
export const ownerOf = ({ tickets }: Pick<Plan, 'tickets'>, { ticket }: PlannedCriterion): string | undefined =>
  (tickets.find(({ key }) => key === ticket) ?? tickets[0])?.key;

export function answerOf(plan: Plan) {
  const unique = distinct();
  return {
    interpretation: plan.interpretation,
    interpretation_fix: (plan.interpretation === 'needs-fix' && plan.correction.trim()) || null,
    scope: Object.fromEntries(
      plan.scope.filter(({ label }) => label.trim()).map(({ label, state }) => [unique(label.trim()), state]),
    ),
    tickets: plan.tickets.map(({ key, title, size, items, files, dependsOn }) => ({
      key,
      title: title.trim(),
      size: size.trim(),
      items: filled(items),
      touched_files: filled(files),
      depends_on: filled(dependsOn),
    })),
    acceptance_criteria: keptCriteria(plan).map((criterion) => ({
      text: criterion.text.trim(),
      verifiable: !criterion.flagged,
      ticket: ownerOf(plan, criterion),
      check: criterion.check.trim() || null,
    })),
    priority: plan.priority,
    dependency: plan.dependency.trim() || null,
    constraints: plan.constraints
      .map(({ label, text }) => ({ label: label.trim(), text: text.trim() }))
      .filter(({ label, text }) => label || text),
    note: plan.note.trim() || null,
  };
}

/** Whether one proposal has to wait for another, directly or not. */
export function waitsFor(tickets: PlannedTicket[], key: string, other: string): boolean {
  const reached = new Set(tickets.find((ticket) => ticket.key === key)?.dependsOn);
  for (const each of reached)
    for (const next of tickets.find((ticket) => ticket.key === each)?.dependsOn ?? []) reached.add(next);
  return reached.has(other);
}
