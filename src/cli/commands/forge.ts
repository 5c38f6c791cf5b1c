import { describeAudit } from '../../features/goals/audit';
import { assertGoalOpen } from '../../features/goals/goals';
import { writeRoleScope } from '../../features/goals/role-ledger';
import { describeUsage, totalsOf } from '../../features/insights/cost';
import { auditForge } from '../../flows/backlog/goal';
import { forgeAll, forgeOnce } from '../../flows/backlog/roles';
import type { BuildOutcome } from '../../flows/build/ticket';
import { idOf } from '../../ledger/model/paths';
import { describeDenials } from '../../runtime/run-context';
import { type CommandSpec, PROJECT_DIR, writableLedgerIn } from '../support/command';
import { editorReport } from '../support/editor-report';
import { note, report } from '../support/output';
import { minutesCap, positive, PUSH, runContextFor, STOPPED, tokensCap, usdCap } from '../support/run-options';

const outcomeJson = ({ ticket, state, evidence }: BuildOutcome) => ({ ticket, wait_state: state, evidence });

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
          denied: [...context.denials],
          audit,
        };
        const spent = context.usages.length > 0 ? `Spent: ${describeUsage(context.usages)}.` : [];
        report(
          options,
          data,
          [
            lines,
            audit ? describeAudit(audit) : last ? [] : 'No ticket is ready to be built.',
            describeDenials(context),
            spent,
          ].flat(),
        );
        if (stopped.length > 0 || audit?.tickets.some(({ terminal }) => !terminal)) process.exitCode = STOPPED;
      }),
};
