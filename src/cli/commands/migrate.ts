import { migrate, type Migration } from '../../features/setup/migrate';
import { plural } from '../../ledger/text/lines';
import { type CommandSpec, ledgerIn, PROJECT_DIR } from '../support/command';
import { report } from '../support/output';

function describe(result: Migration): string {
  switch (result.state) {
    case 'already-current':
      return `The ledger is at protocol ${result.observed} already.`;
    case 'dry-run':
      return `The ledger would go from protocol ${result.observed} to ${result.target}.`;
    case 'migrated':
      return `The ledger is now at protocol ${result.target}, with ${plural(result.changed.length, 'change')}. Backup: ${result.backup}`;
  }
}

export const migration = (from: string, to: string): CommandSpec => ({
  summary: `Back up a board of protocol ${from} and bring it to ${to}`,
  examples: [`ct2 migrate-${from}-${to} --dry-run`],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .option('--dry-run', 'change nothing')
      .action(async (folder, options) => {
        const result = await migrate(ledgerIn(folder), from, options);
        report(options, result, describe(result));
      }),
});
