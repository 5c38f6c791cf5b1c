import { Option } from '@commander-js/extra-typings';
import { forgetMissing } from '../../ledger/backup/missing';
import { restoreLedger } from '../../ledger/backup/restore';
import { projectToRestore } from '../../ledger/reader/locate';
import { listSome, plural } from '../../ledger/text/lines';
import { collect, type CommandSpec, PROJECT_DIR, writableLedgerIn } from '../support/command';
import { report } from '../support/output';

export const restore: CommandSpec = {
  summary: 'Bring back a deleted board, or what it lacks, from its backup in the git folder',
  examples: ['ct2 restore', 'ct2 restore --only 014 --forget'],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .option('--from <backup>', 'the backup of an earlier board')
      .option('--only <file>', "a deleted ticket's id, or a path in .ct2/; repeatable", collect)
      .addOption(new Option('--forget', 'drop the deleted files from the backup, for good').conflicts('from'))
      .action((folder, options) => {
        if (options.forget) {
          const forgotten = forgetMissing(writableLedgerIn(folder), options.only);
          const line = `The backup no longer has ${listSome(forgotten)}.`;
          return report(options, { forgotten }, forgotten.length > 0 ? line : 'Nothing has been deleted.');
        }
        const restored = restoreLedger(projectToRestore(folder), options);
        const { files, tickets, others } = restored;
        const line = `Restored ${plural(tickets, 'ticket')}, in ${plural(files, 'file')} with their records.`;
        report(options, restored, [
          files > 0 ? line : 'The .ct2 folder has all that its backup has.',
          ...others.map(
            (id) => `Another board has a backup too. Move .ct2/ away, then run "ct2 restore --from ${id}".`,
          ),
        ]);
      }),
};
