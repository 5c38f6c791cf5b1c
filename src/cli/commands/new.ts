import { createTicket } from '../../core/tickets/create';
import { summarise } from '../../core/tickets/summary';
import { Catalog } from '../../ledger/tickets/catalog';
import { type CommandSpec, writableLedgerIn } from '../support/command';
import { report } from '../support/output';
import { sectionOptions } from '../support/section-options';

export const newTicket: CommandSpec = {
  summary: 'Create a draft ticket',
  examples: [
    'ct2 new "Retry failed uploads" --file src/upload.ts \\',
    '  --criterion "A failed upload is sent again" --check "npm test -- upload"',
  ],
  define(command) {
    const { withSections, criteria } = sectionOptions(command);
    return withSections.argument('<title...>', 'what should change').action(async (words, options) => {
      const ledger = writableLedgerIn(options.projectDir);
      const {
        priority,
        context,
        dependsOn,
        requirement: requirements,
        constraint: constraints,
        file: touchedFiles,
        label: labels,
      } = options;
      const ticket = await createTicket(ledger, {
        title: words.join(' '),
        priority,
        context,
        dependsOn,
        requirements,
        constraints,
        touchedFiles,
        labels,
        criteria: criteria.map(({ text, checks }) => ({ text, commands: checks })),
      });
      report(options, summarise(new Catalog(ledger), ticket), `Created ${ticket.path}`);
    });
  },
};
