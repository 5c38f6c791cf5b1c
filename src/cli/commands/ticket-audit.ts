import { auditLedger } from '../../features/health/ticket-audit';
import { inFile } from '../../ledger/model/problem';
import { plural } from '../../ledger/text/lines';
import { type CommandSpec, failIf, ledgerIn, PROJECT_DIR } from '../support/command';
import { formatProblems, print, printJson, problemJson } from '../support/output';

export const ticketAudit: CommandSpec = {
  summary: 'Run the checks of every ticket, or one gate on one ticket, and move nothing',
  examples: ['ct2 ticket-audit --ticket 014 --seal-gate'],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .option('--ticket <ticket>', 'only this ticket')
      .option('--seal-gate', 'add the checks of sealing')
      .option('--submit-gate', 'add the checks of submitting')
      .option('--done-gate', 'add the checks of finishing')
      .action((folder, options) => {
        const ledger = ledgerIn(folder);
        const audit = auditLedger(ledger, options.ticket, {
          seal: options.sealGate,
          submit: options.submitGate,
          done: options.doneGate,
        });
        failIf(!audit.complete);
        if (options.json) {
          const tickets = audit.tickets.map((ticket) => ({
            ...ticket,
            checks: ticket.checks.map(({ problems, ...check }) =>
              check.ok ? check : { ...check, problems: problems.map(problemJson) },
            ),
          }));
          return printJson({ ...audit, tickets });
        }

        for (const { ticket, state, path, ok, checks } of audit.tickets) {
          const lines = checks.flatMap((check) => [
            `  ${check.ok ? 'ok  ' : 'FAIL'} ${check.name}`,
            ...formatProblems(ledger.project, inFile(path, check.problems)),
          ]);
          print([`${ticket} (${state}): ${ok ? 'ok' : 'failed'}`, ...lines].join('\n'));
        }
        const failed = audit.tickets.filter(({ ok }) => !ok).length;
        print([...audit.errors, `${plural(audit.tickets_checked, 'ticket')} checked, ${failed} failed.`].join('\n'));
      }),
};
