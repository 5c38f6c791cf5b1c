import { assuranceJson, assuranceOf } from '../../core/lifecycle/assurance';
import { acceptDoubts } from '../../core/reviews/doubts';
import { publishChanges } from '../../features/github/publish';
import { openTicket } from '../../ledger/tickets/catalog';
import { type CommandSpec, PROJECT_DIR_OPTION, TICKET, writableLedgerIn } from '../support/command';
import { report, warn } from '../support/output';

export const accept: CommandSpec = {
  summary: "Accept that a ticket's change to old tests, or to how they run, is right",
  examples: ['ct2 accept 014 tests-changed --reason "The greeting is meant to change"'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument('<doubts...>', 'tests-changed, harness-changed or both')
      .option('--reason <text>', 'why it is right')
      .option(...PROJECT_DIR_OPTION)
      .action(async (query, codes, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const ticket = openTicket(ledger, query, ['in-review', 'done']);
        await acceptDoubts(ledger, ticket, codes, options.reason);
        (await publishChanges(ledger, [ticket.id])).warnings.forEach(warn);
        const assurance = assuranceJson(assuranceOf(ledger, ticket));
        const outcome = ticket.state === 'done' ? ` ${ticket.id} is now ${assurance.level}.` : '';
        report(options, { ticket: ticket.id, assurance }, `Accepted ${codes.join(' and ')}.${outcome}`);
      }),
};
