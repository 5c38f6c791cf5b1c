import { describeAudit } from '../../features/goals/audit';
import { writeRoleScope } from '../../features/goals/role-ledger';
import { describeUsage, totalsOf } from '../../features/insights/cost';
import { assertAgentsReady, assertCanLand } from '../../flows/backlog/drive';
import { auditForge, goalFor, runGoal } from '../../flows/backlog/goal';
import { assertGoalOpen, forgeAll, forgeOnce } from '../../flows/build/loop';
import type { BuildOutcome } from '../../flows/build/ticket';
import { idOf } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { type CommandSpec, PROJECT_DIR, PROJECT_DIR_OPTION, writableLedgerIn } from '../support/command';
import { editorReport } from '../support/editor-report';
import { note, report } from '../support/output';
import { minutesCap, positive, runContextFor, STOPPED, tokensCap, usdCap } from '../support/run-options';

const outcomeJson = ({ ticket, state, evidence }: BuildOutcome) => ({ ticket, wait_state: state, evidence });
const PUSH = ['--push', 'push each ticket, and open its pull request, before submitting it'] as const;

export const forge: CommandSpec = {
  summary: 'Have an agent plan, build and prove tickets, and submit them. With nothing to do, it waits',
  examples: ['ct2 forge --once', 'ct2 forge --goal export-orders'],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .option('--once', 'carry one ticket to review, or as far as it goes')
      .option('--ticket <ticket>', 'this ticket, once')
      .option('--goal <slug>', "only this goal's tickets, until none is left")
      .option('--max-calls <calls>', 'agent calls allowed for a ticket', positive)
      .option(...PUSH)
      .addOption(minutesCap())
      .addOption(tokensCap())
      .addOption(usdCap())
      .action(async (folder, options) => {
        const ledger = writableLedgerIn(folder);
        const { goal } = options;
        const once = options.once || options.ticket !== undefined;
        const context = runContextFor(ledger, options, { patient: !once });
        if (goal) assertGoalOpen(ledger, goal);
        if (goal) writeRoleScope(ledger, 'forge', goal);
        const outcomes = once ? [(await forgeOnce(context, options)) ?? []].flat() : await forgeAll(context, options);
        const stopped = outcomes.filter(({ state }) => state !== 'review_pending');
        const audit =
          goal && !once
            ? await auditForge(context, goal, new Map(stopped.map((each) => [idOf(each.ticket), each.evidence])))
            : undefined;

        const last = outcomes.at(-1);
        const lines = once && last ? [`${last.ticket}: ${last.state}`] : [];
        for (const { evidence } of stopped) note(evidence);
        editorReport.notes = (stopped.length > 0 ? stopped : outcomes).map(({ evidence }) => evidence);
        const data = {
          ticket: null,
          wait_state: null,
          ...(last && outcomeJson(last)),
          results: outcomes.map(outcomeJson),
          usage: totalsOf(context.usages),
          audit,
        };
        const spent = context.usages.length > 0 ? `Spent: ${describeUsage(context.usages)}.` : [];
        report(
          options,
          data,
          [lines, audit ? describeAudit(audit) : last ? [] : 'No ticket is ready to be built.', spent].flat(),
        );
        if (stopped.length > 0 || audit?.tickets.some(({ terminal }) => !terminal)) process.exitCode = STOPPED;
      }),
};

export const run: CommandSpec = {
  summary: 'Drive forge and both lenses until each ticket is done, escalated or blocked',
  examples: ['ct2 run 014', 'ct2 run --goal export-orders --max-minutes 90 --max-usd 10'],
  define: (command) =>
    command
      .argument('[tickets...]', 'by default, all that are sealed and open')
      .option('--goal <slug>', "this goal's tickets")
      .option('--land', 'land each ticket on the local base branch once it is done')
      .option(...PUSH)
      .addOption(minutesCap())
      .addOption(tokensCap())
      .addOption(usdCap())
      .option(...PROJECT_DIR_OPTION)
      .action(async (queries, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        if (options.goal && queries.length > 0) throw new Refusal('usage', 'Give tickets or a --goal, not both.');
        assertAgentsReady(ledger);
        if (options.land) await assertCanLand(ledger);
        const goal = options.goal ?? (await goalFor(ledger, queries));
        if (!goal) return report(options, { goal: null, complete: true }, 'No sealed ticket is open.');
        assertGoalOpen(ledger, goal);
        const context = runContextFor(ledger, { ...options, goal }, { patient: true });
        const { audit, lines, halt } = await runGoal(context, goal, options);
        editorReport.notes = [lines[0]!, ...audit.tickets.flatMap(({ blocked }) => blocked ?? [])];
        report(options, { ...audit, goal, wait_state: halt?.state ?? null, usage: totalsOf(context.usages) }, lines);
        if (!audit.complete) process.exitCode = STOPPED;
      }),
};
