import { fixerOf } from '../../core/tickets/follow-ups';
import { auditGoal, type GoalAudit } from '../../features/goals/audit';
import { addToGoal, inGoal, listGoals, scopeOf, startGoal } from '../../features/goals/goals';
import { roleLedgerPath } from '../../features/goals/role-ledger';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { stampedWith } from '../../ledger/records/checkout-records';
import { replaceFile } from '../../ledger/store/disk';
import { formatJson } from '../../ledger/text/json';
import { Catalog } from '../../ledger/tickets/catalog';
import type { TicketFile } from '../../ledger/tickets/ticket';
import type { RunContext } from '../../runtime/run-context';

export const RUN_STATES = ['backlog', 'rejected', 'in-progress', 'in-review'] as const;

/** The tickets named, or all that are sealed and open. A done one may be named to be landed, or beside open ones. */
export function ticketsToRun(ledger: Ledger, queries: string[], { land = false } = {}): TicketFile[] {
  const catalog = new Catalog(ledger);
  if (queries.length === 0) return catalog.files(RUN_STATES);
  const isAnyOpen = queries.some((query) => catalog.matching(query).some(({ state }) => state !== 'done'));
  return queries.map((query) => catalog.find(query, land || isAnyOpen ? [...RUN_STATES, 'done'] : RUN_STATES));
}

/** A goal for these tickets. An unfinished one is taken up again. Undefined if there would be nothing in it. */
export async function goalFor(
  ledger: WritableLedger,
  tickets: TicketFile[],
  { isNamed, land, wait }: { isNamed: boolean; land?: boolean; wait?: boolean },
): Promise<string | undefined> {
  const objective = isNamed ? `Build ${tickets.map(({ id }) => id).join(', ')}` : 'Build the backlog';
  const catalog = new Catalog(ledger);
  const isAskedFor = ({ id }: { id: string }) =>
    tickets.some((each) => each.id === id) || tickets.some((each) => fixerOf(catalog, each.id)?.id === id);
  // Other tickets may have joined the earlier run, and nobody has asked for those now.
  const unfinished = listGoals(ledger).findLast(
    (goal) =>
      goal.status === 'open' &&
      goal.objective === objective &&
      (!isNamed || scopeOf(ledger, goal.slug).tickets.every(isAskedFor)),
  );
  const isLeftToLand = land && unfinished && stampedWith(ledger, 'unlanded').some(inGoal(ledger, unfinished.slug));
  if (tickets.length === 0 && !wait && !isLeftToLand) return undefined;
  if (!unfinished) return (await startGoal(ledger, { objective, tickets, states: [...RUN_STATES] })).slug;
  await addAllToGoal(ledger, unfinished.slug, tickets);
  return unfinished.slug;
}

export async function addAllToGoal(ledger: WritableLedger, goal: string, tickets: TicketFile[]): Promise<void> {
  const has = inGoal(ledger, goal);
  for (const { id, name } of tickets) if (!has(id)) await addToGoal(ledger, goal, name);
}

/** The audit, in the goal's records and in forge's. */
export async function auditForge(
  { ledger, progress }: RunContext,
  goal: string,
  blocked: Map<string, string>,
): Promise<GoalAudit> {
  const audit = await auditGoal(ledger, goal, progress, blocked);
  const record = { ...audit, goal_slug: goal, scope_id: goal, role: 'ct2-forge' };
  replaceFile(ledger, roleLedgerPath('forge', goal).replace(/json$/, 'audit.json'), formatJson(record));
  return audit;
}
