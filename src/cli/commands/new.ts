import { InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { createTicket, type NewTicket } from '../../core/tickets/create';
import { summarise } from '../../core/tickets/summary';
import { PRIORITIES } from '../../ledger/model/vocabulary';
import { Catalog } from '../../ledger/tickets/catalog';
import { collect, type CommandSpec, PROJECT_DIR_OPTION, writableLedgerIn } from '../support/command';
import { report } from '../support/output';

export const newTicket: CommandSpec = {
  summary: 'Create a draft ticket',
  examples: [
    'ct2 new "Retry failed uploads" --file src/upload.ts \\',
    '  --criterion "A failed upload is sent again" --check "npm test -- upload"',
  ],
  define(command) {
    const criteria: Required<NonNullable<NewTicket['criteria']>[number]>[] = [];
    const bind = (check: string) => {
      if (criteria.length === 0) throw new InvalidArgumentError('Give the --criterion that it checks first.');
      criteria.at(-1)!.commands.push(check);
    };
    return command
      .argument('<title...>', 'what should change')
      .addOption(new Option('--priority <priority>', 'its place in the pickup order').choices(PRIORITIES))
      .option('--requirement <text>', 'what must be true; repeatable', collect)
      .option('--constraint <text>', 'what the work must not do; repeatable', collect)
      .option('--context <text>', 'why it is needed')
      .option('--criterion <text>', 'an acceptance criterion; repeatable', (text) =>
        criteria.push({ text, commands: [] }),
      )
      .option('--check <command>', 'a command that proves the criterion before it; repeatable', bind)
      .option('--file <path>', 'a file or folder that the work will change; repeatable', collect)
      .option('--depends-on <id>', 'a ticket that must be done first; repeatable', collect)
      .option(...PROJECT_DIR_OPTION)
      .action(async (words, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const {
          priority,
          context,
          dependsOn,
          requirement: requirements,
          constraint: constraints,
          file: touchedFiles,
        } = options;
        const draft = {
          title: words.join(' '),
          priority,
          context,
          dependsOn,
          requirements,
          constraints,
          touchedFiles,
          criteria,
        };
        const ticket = await createTicket(ledger, draft);
        report(options, summarise(new Catalog(ledger), ticket), `Created ${ticket.path}`);
      });
  },
};
