import { leaveReport } from '../../features/attention/reports';
import { auditGoal, describeAudit, type GoalAudit } from '../../features/goals/audit';
import { addToGoal, listGoals, openGoal, setGoalStatus, startGoal } from '../../features/goals/goals';
import { recordRoleEvent, roleLedgerPath, writeRoleScope } from '../../features/goals/role-ledger';
import { describeUsage } from '../../features/insights/cost';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { replaceFile } from '../../ledger/store/disk';
import { formatJson } from '../../ledger/text/json';
import { Catalog } from '../../ledger/tickets/catalog';
import type { RunContext } from '../../runtime/run-context';
import { inGoal } from '../build/loop';
import { drive, type DriveOptions } from './drive';

/** A goal for the tickets named, or for all that are sealed and open. An unfinished one is taken up again. Undefined if there are none. */
export async function goalFor(ledger: WritableLedger, queries: string[]): Promise<string | undefined> {
  const catalog = new Catalog(ledger);
  const states = ['backlog', 'rejected', 'in-progress', 'in-review'] as const;
  const tickets = queries.length > 0 ? queries.map((query) => catalog.find(query, states)) : catalog.files(states);
  const objective = queries.length > 0 ? `Build ${tickets.map(({ id }) => id).join(', ')}` : 'Build the backlog';
  if (tickets.length === 0) return undefined;
  const unfinished = listGoals(ledger).findLast((goal) => goal.status === 'open' && goal.objective === objective);
  if (!unfinished) return (await startGoal(ledger, { objective, tickets, states: [...states] })).slug;
  for (const { name } of tickets) await addToGoal(ledger, unfinished.slug, name);
  return unfinished.slug;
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

export async function runGoal(context: RunContext, goal: string, options: Omit<DriveOptions, 'wanted'>) {
  const { ledger } = context;
  writeRoleScope(ledger, 'forge', goal);
  const wanted = () => (openGoal(ledger, goal).status === 'open' ? inGoal(ledger, goal) : undefined);
  const { blocked, halt } = await drive(context, { ...options, wanted });
  if (halt)
    await recordRoleEvent(ledger, 'forge', goal, {
      type: 'wait_state',
      wait_state: halt.state,
      evidence: halt.message,
    });

  const audit = await auditForge(context, goal, new Map([...blocked].map(([id, { message }]) => [id, message])));
  if (audit.complete) await setGoalStatus(ledger, goal, 'complete');
  const [outcome = '', ...rest] = describeAudit(audit);
  const lines = [
    outcome,
    ...(halt ? [`The run stopped early. ${halt.message}`] : []),
    ...rest,
    `Spent: ${context.usages.length > 0 ? describeUsage(context.usages) : 'nothing'}.`,
    ...(audit.complete ? [] : [`"ct2 run --goal ${goal}" goes on from here.`]),
  ];
  await leaveReport(ledger, audit.objective, outcome, lines);
  return { audit, lines, halt };
}
