import { Option } from '@commander-js/extra-typings';
import { renderDigest } from '../../workflow/lessons';
import { pickup as pickUp } from '../../workflow/moves/pickup';
import { type CommandSpec, ledgerIn, PROJECT_DIR } from '../command';
import { warnOf, problemJson, report } from '../output';

export const pickup: CommandSpec = {
  summary: 'Start the next ticket: rework first, then by priority, then by age',
  examples: ['ct2 pickup --ticket 014'],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .addOption(
        new Option('--source <source>', 'where to look')
          .choices(['auto', 'backlog', 'rejected'] as const)
          .default('auto' as const),
      )
      .option('--ticket <ticket>', 'this ticket or none')
      .action(async (folder, options) => {
        const ledger = ledgerIn(folder);
        const { picked, passedOver } = await pickUp(ledger, { source: options.source, query: options.ticket });
        warnOf(
          ledger.project,
          passedOver.map((problem) => ({ ...problem, warning: true })),
        );
        const skipped = passedOver.length > 0 ? passedOver.map(problemJson) : undefined;
        if (!picked) {
          const nothing = options.ticket ? `No ticket that matches "${options.ticket}" is` : 'No ticket is';
          return report(options, { ticket: null, from: null, to: null, skipped }, `${nothing} ready to be picked up.`);
        }
        const { ticket, from, lessons } = picked;
        const digest = lessons.length > 0 ? renderDigest('forge', lessons) : undefined;
        const data = { ticket: ticket.name, from, to: ticket.state, skipped, lessons_digest: digest };
        report(options, data, [
          `${ticket.name} moved from ${from} to ${ticket.state}.`,
          ...(digest ? ['', digest] : []),
        ]);
      }),
};
