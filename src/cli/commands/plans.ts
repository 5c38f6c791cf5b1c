import { auditPlans, startPlan } from '../../core/reviews/plan';
import { plural } from '../../ledger/text/lines';
import { timestamp } from '../../ledger/text/stamps';
import { openTicket } from '../../ledger/tickets/catalog';
import { type CommandSpec, failIf, ledgerIn, PROJECT_DIR, TICKET } from '../support/command';
import { report } from '../support/output';

export const plan: CommandSpec = {
  summary: "Start this round's plan from a template, and print its path",
  examples: ['$EDITOR "$(ct2 plan 014)"'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .action((query, folder, options) => {
        const ledger = ledgerIn(folder);
        const path = startPlan(ledger, openTicket(ledger, query, ['in-progress']));
        report(options, { path }, ledger.absolute(path));
      }),
};

export const planAudit: CommandSpec = {
  summary: 'Check that each started ticket has a plan for its round',
  examples: ['ct2 plan-audit --json'],
  define: (command) =>
    command.argument(...PROJECT_DIR).action((folder, options) => {
      const tickets = auditPlans(ledgerIn(folder));
      const missing = tickets.filter(({ ok }) => !ok);
      const warnings = tickets.flatMap((ticket) => ticket.warnings);
      const totals = {
        complete: missing.length === 0,
        tickets_checked: tickets.length,
        warning_count: warnings.length,
      };
      report(options, { schema_version: '1', audited_at: timestamp(), ...totals, tickets }, [
        ...missing.map(({ ticket, round }) => `${ticket} has no plan for round ${round}.`),
        ...warnings.map((warning) => `warning: ${warning}`),
        `${plural(tickets.length, 'ticket')} checked, ${missing.length} without a plan.`,
      ]);
      failIf(missing.length > 0);
    }),
};
