/** A goal is an objective that spans tickets. It is advisory: it gates no move. */
import * as z from 'zod/mini';
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { State } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { isPlainName } from '../../ledger/records/decision';
import { liveRun } from '../../ledger/records/running';
import { commitEffects, type Effect } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { formatJson, formatJsonLine, parseObject } from '../../ledger/text/json';
import { compactTimestamp, timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import type { TicketFile } from '../../ledger/tickets/ticket';

const MAX_BYTES = 64 * 1024 * 1024;
const CAPTURED: State[] = ['draft', 'backlog', 'in-progress', 'in-review', 'rejected'];

const Goal = z.looseObject({
  slug: z.string(),
  objective: z.string(),
  status: z.string(),
  stopping_rule: z.nullish(z.string()),
  outcome_check: z.nullish(z.string()),
});
export type Goal = z.infer<typeof Goal>;
export type GoalStatus = 'open' | 'paused' | 'complete' | 'abandoned';

const Scope = z.looseObject({
  mode: z.string(),
  ticket_states: z.catch(z.array(z.string()), []),
  completion_conditions: z.catch(z.array(z.string()), []),
  tickets: z.array(z.looseObject({ id: z.string(), filename: z.string() })),
});
export type Scope = z.infer<typeof Scope>;

export const goalFile = (slug: string, name: string): string => `${paths.goals}/${slug}/${name}`;

export const writeEffect = (slug: string, name: string, value: unknown): Effect => ({
  do: 'write',
  path: goalFile(slug, name),
  text: formatJson(value),
});

export const goalEvent = (slug: string, type: string, facts: object): Effect => ({
  do: 'append',
  path: goalFile(slug, 'ledger.jsonl'),
  text: formatJsonLine({ ts: timestamp(), type, ...facts }),
});

function read<Shape>(ledger: Ledger, slug: string, name: string, schema: z.ZodMiniType<Shape>): Shape {
  const text = isPlainName(slug) ? ledger.read(goalFile(slug, name), MAX_BYTES) : undefined;
  if (text === undefined) throw new Refusal('not-found', `There is no goal "${slug}". "ct2 goal status" lists them.`);
  const { data } = schema.safeParse(parseObject(text));
  if (!data)
    throw new Refusal('unreadable', `${goalFile(slug, name)} is not a goal's record. Fix it, or start the goal again.`);
  return data;
}

export const openGoal = (ledger: Ledger, slug: string): Goal => ({ ...read(ledger, slug, 'goal.json', Goal), slug });
export const scopeOf = (ledger: Ledger, slug: string): Scope => read(ledger, slug, 'scope.json', Scope);

export const listGoals = (ledger: Ledger): Goal[] =>
  ledger
    .list(paths.goals)
    .sort()
    .flatMap((slug) => Goal.safeParse(parseObject(ledger.readIfAble(goalFile(slug, 'goal.json')))).data ?? []);

export const plainSlug = (text: string, fallback: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-/, '')
    .slice(0, 48)
    .replace(/-$/, '') || fallback;

const captured = ({ id, name, state, path }: TicketFile) => ({
  id,
  filename: name,
  added: timestamp(),
  state_at_capture: state,
  path_at_capture: path,
});

export interface NewGoal {
  objective: string;
  slug?: string;
  mode?: 'snapshot' | 'production';
  stoppingRule?: string;
  outcomeCheck?: string;
  states?: State[];
  conditions?: string[];
  /** These, in place of all that are in `states`. */
  tickets?: TicketFile[];
}

export function startGoal(ledger: WritableLedger, request: NewGoal): Promise<Goal> {
  const { mode = 'snapshot', states = CAPTURED, conditions = [], stoppingRule = null, outcomeCheck = null } = request;
  const objective = request.objective.trim();
  if (objective === '') throw new Refusal('not-found', 'A goal needs an objective.');
  if (request.slug !== undefined && !isPlainName(request.slug))
    throw new Refusal('usage', `"${request.slug}" cannot name a goal. Use letters, digits and hyphens.`);
  return withLedgerLock(ledger, () => {
    const isTaken = (slug: string) => ledger.exists(goalFile(slug, 'goal.json'));
    let slug = request.slug ?? '';
    for (let time = Date.now(); !request.slug && (!slug || isTaken(slug)); time += 1000)
      slug = `${plainSlug(objective, 'goal')}-${compactTimestamp(time)}`;
    if (isTaken(slug)) throw new Refusal('wrong-state', `There is a goal "${slug}" already. Choose another --slug.`);

    const tickets = (request.tickets ?? (mode === 'snapshot' ? new Catalog(ledger).files(states) : [])).map(captured);
    const now = timestamp();
    const goal = {
      slug,
      objective,
      status: 'open',
      stopping_rule: stoppingRule,
      outcome_check: outcomeCheck,
      created: now,
      updated: now,
    };
    commitEffects(ledger, [
      writeEffect(slug, 'goal.json', goal),
      writeEffect(slug, 'scope.json', {
        slug,
        mode,
        ticket_states: states,
        completion_conditions: conditions,
        tickets,
      }),
      goalEvent(slug, 'goal_started', { objective, mode, tickets_captured: tickets.length }),
    ]);
    return goal;
  });
}

export function addToGoal(ledger: WritableLedger, slug: string, query: string): Promise<TicketFile> {
  return withLedgerLock(ledger, () => {
    const scope = scopeOf(ledger, slug);
    const file = new Catalog(ledger).find(query);
    if (scope.tickets.some(({ filename }) => filename === file.name)) return file;
    commitEffects(ledger, [
      writeEffect(slug, 'scope.json', { ...scope, tickets: [...scope.tickets, captured(file)] }),
      goalEvent(slug, 'ticket_added', { ticket: file.name, state: file.state }),
    ]);
    return file;
  });
}

export function setGoalStatus(ledger: WritableLedger, slug: string, status: GoalStatus): Promise<Goal> {
  return withLedgerLock(ledger, () => {
    const goal = { ...openGoal(ledger, slug), status, updated: timestamp() };
    commitEffects(ledger, [writeEffect(slug, 'goal.json', goal), goalEvent(slug, 'status_changed', { status })]);
    return goal;
  });
}

/** Whether a ticket belongs to the goal, as it is now. With no goal, all do. */
export function inGoal(ledger: Ledger, goal: string | undefined): (id: string) => boolean {
  const ids = goal === undefined ? undefined : new Set(scopeOf(ledger, goal).tickets.map(({ id }) => id));
  return (id) => ids?.has(id) ?? true;
}

/** Whether the run that is under way has this ticket. */
export function isInRun(ledger: Ledger, id: string): boolean {
  const run = liveRun(ledger);
  return run !== undefined && inGoal(ledger, run.goal)(id);
}

export function assertGoalOpen(ledger: Ledger, slug: string): void {
  const { status } = openGoal(ledger, slug);
  if (status !== 'open')
    throw new Refusal('wrong-state', `The goal ${slug} is ${status}. "ct2 goal resume ${slug}" opens it again.`);
}
