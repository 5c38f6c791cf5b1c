import { Argument } from '@commander-js/extra-typings';
import which from 'which';
import { applySetUp, type FileStep, isWrite, NEXT_STEPS, planSetUp } from '../../agents/interactive/setup/install';
import { setUpGitHub } from '../../features/github/workflow';
import { VENDORS } from '../../ledger/config/agent-settings';
import { type CommandSpec, ledgerIn, PROJECT_DIR } from '../support/command';
import { report, warn } from '../support/output';

function describe({ path, action }: Pick<FileStep, 'path' | 'action'>, isDry: boolean): string {
  if (action === 'keep') return `Kept ${path}, which you have edited. Delete it to get ours.`;
  if (action === 'none') return `${path} needs no change.`;
  return `${isDry ? `Would ${action}` : action === 'create' ? 'Created' : 'Updated'} ${path}`;
}

export const setup: CommandSpec = {
  summary: "Add CT2 to the project's files for Claude Code or Codex, or add the GitHub workflow that verifies proofs",
  examples: ['ct2 setup claude --dry-run', 'ct2 setup github'],
  define: (command) =>
    command
      .addArgument(new Argument('<agent>', 'whose files').choices([...VENDORS, 'github'] as const))
      .argument(...PROJECT_DIR)
      .option('--dry-run', 'say what would change, and write nothing')
      .option('--source <OWNER/NAME@TAG>', 'for github: where the workflow gets CT2')
      .action(async (agent, folder, options) => {
        const ledger = ledgerIn(folder);
        const isDry = Boolean(options.dryRun);
        if (agent === 'github') {
          const files = await setUpGitHub(ledger, { source: options.source, isDry });
          const variable = options.source
            ? ''
            : ' On GitHub, set the repository variable CT2_REPOSITORY to the OWNER/NAME of CT2 there, and CT2_REF to its tag. GitHub may withhold variables from pull requests from forks, so if you take those, write both values into the workflow, as --source does.';
          const next = `Commit the workflow.${variable} Your copy of CT2 must be public, since the workflow has no token for it. From now on, "ct2 submit --push" puts each proof in its pull request.`;
          return report(options, { agent, dry_run: isDry, files }, [
            ...files.map((file) => describe(file, isDry)),
            ...(isDry ? [] : [next]),
          ]);
        }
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
