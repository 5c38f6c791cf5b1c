import { issueNumberIn } from '../../features/github/issues';
import { startAutoplan } from '../../flows/autoplan/start';
import { type CommandSpec, PROJECT_DIR_OPTION, writableLedgerIn } from '../support/command';
import { usdCap } from '../support/run-options';
import { runAndReport, WAIT } from '../support/runs';

export const autoplan: CommandSpec = {
  summary: 'Take a GitHub issue to a reviewed pull request. Run it again to go on after a stop',
  examples: ['ct2 autoplan 42', 'ct2 autoplan 42 --yes --json'],
  define: (command) =>
    command
      .argument('<issue>', 'its number')
      .option('--yes', 'push and open the pull request without asking')
      .option('--interactive', 'put the plan on the Helm Canvas first')
      .option('--parallel', 'let the workers of several packages build at once')
      .addOption(usdCap())
      .option(...WAIT)
      .option(...PROJECT_DIR_OPTION)
      .action(async (issue, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        await runAndReport(await startAutoplan(ledger, { ...options, number: issueNumberIn(issue) }), options);
      }),
};
