import { Argument } from '@commander-js/extra-typings';
import which from 'which';
import { applySetUp, type FileStep, isWrite, NEXT_STEPS, planSetUp } from '../../agents/interactive/setup/install';
import { VENDORS } from '../../ledger/config/agent-settings';
import { type CommandSpec, ledgerIn, PROJECT_DIR } from '../support/command';
import { report, warn } from '../support/output';

function describe({ path, action }: FileStep, isDry: boolean): string {
  if (action === 'keep') return `Kept ${path}, which you have edited. Delete it to get ours.`;
  if (action === 'none') return `${path} needs no change.`;
  return `${isDry ? `Would ${action}` : action === 'create' ? 'Created' : 'Updated'} ${path}`;
}

export const setup: CommandSpec = {
  summary: "Add the role skills, the MCP server and, for Claude Code, the write guard to the project's agent files",
  examples: ['ct2 setup claude --dry-run'],
  define: (command) =>
    command
      .addArgument(new Argument('<agent>', 'whose files').choices(VENDORS))
      .argument(...PROJECT_DIR)
      .option('--dry-run', 'say what would change, and write nothing')
      .action((agent, folder, options) => {
        const ledger = ledgerIn(folder);
        const isDry = Boolean(options.dryRun);
        const steps = planSetUp(ledger, agent);
        if (!isDry) applySetUp(ledger, steps);
        if (!which.sync('ct2', { nothrow: true }))
          warn(`These files name "ct2", which is not on PATH. Add it, or start ${agent} in the editor's terminal.`);
        report(options, { agent, dry_run: isDry, files: steps.map(({ path, action }) => ({ path, action })) }, [
          ...steps.map((step) => describe(step, isDry)),
          ...(!isDry && steps.some(isWrite) ? [NEXT_STEPS[agent]] : []),
        ]);
      }),
};
