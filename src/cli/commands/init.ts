import { Option } from '@commander-js/extra-typings';
import path from 'node:path';
import { initLedger, STRATEGY_NOTES } from '../../features/setup/init';
import { backupToRestore } from '../../ledger/backup/restore';
import { GIT_STRATEGIES, type GitStrategy } from '../../ledger/config/settings';
import { isRestorable, RESTORE_ADVICE } from '../../ledger/reader/backup-place';
import { Ledger } from '../../ledger/reader/ledger';
import { listSome } from '../../ledger/text/lines';
import { type CommandSpec, ledgerIn } from '../support/command';
import { note, print, report, warn } from '../support/output';
import { askLine, isInteractive } from '../support/prompt';

async function askStrategy(): Promise<GitStrategy> {
  GIT_STRATEGIES.forEach((strategy, index) => print(`  ${index + 1}  ${strategy}: ${STRATEGY_NOTES[strategy]}`));
  const answer = await askLine('How should tickets use git? [1] ');
  return GIT_STRATEGIES[Number(answer) - 1] ?? 'branch-per-ticket';
}

export const init: CommandSpec = {
  summary: 'Set up CT2 here: create the .ct2 folder, and hide it from git',
  examples: ['ct2 init --git-strategy none'],
  define: (command) =>
    command
      .argument('[project-dir]', 'the project', '.')
      .option('--repair', 'create whatever an existing board lacks, and change nothing else')
      .addOption(new Option('--git-strategy <strategy>', 'how tickets use git').choices(GIT_STRATEGIES))
      .action(async (folder, options) => {
        const { gitStrategy, repair } = options;
        const chooseStrategy = gitStrategy ? () => gitStrategy : isInteractive(options) ? askStrategy : undefined;
        const result = await initLedger(folder, { repair, chooseStrategy });

        if (result.outcome === 'exists') {
          note('CT2 is set up here already, so nothing was changed.');
          const ledger = new Ledger(path.resolve(folder));
          const way = result.missing.some((part) => isRestorable(ledger, part))
            ? RESTORE_ADVICE
            : 'Run "ct2 init --repair".';
          if (result.missing.length > 0) warn(`It lacks ${listSome(result.missing)}. ${way}`);
          return report(options, result, []);
        }
        const { outcome, created, strategy, inRepository } = result;
        if (backupToRestore(ledgerIn(folder)) && outcome === 'created')
          warn(
            'The git folder holds a backup of an earlier ledger. "ct2 restore" brings it back, until you add a ticket.',
          );
        if (!inRepository)
          warn('This is not a git repository, so tickets get no branches, and proof covers their touched-files only.');
        const done =
          outcome === 'created'
            ? 'Created .ct2/.'
            : `Restored ${listSome(created) || 'nothing: the board is complete'}.`;
        const lines = [done, `git_strategy is ${strategy}: ${STRATEGY_NOTES[strategy]}`];
        report(
          options,
          { outcome, created, git_strategy: strategy },
          outcome === 'created' ? [...lines, 'Next: ct2 new "What should change"'] : done,
        );
      }),
};
