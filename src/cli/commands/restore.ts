import { restoreLedger } from '../../ledger/backup/restore';
import { projectToRestore } from '../../ledger/locate';
import { plural } from '../../ledger/text/lines';
import { type CommandSpec, PROJECT_DIR } from '../command';
import { report } from '../output';

export const restore: CommandSpec = {
  summary: 'Bring back a deleted ledger, or what it lacks, from its copy in the git folder',
  examples: ['ct2 restore'],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .option('--from <copy>', 'the copy of an earlier ledger')
      .action((folder, options) => {
        const restored = restoreLedger(projectToRestore(folder), options.from);
        const { files, tickets, others } = restored;
        const line = `Restored ${plural(tickets, 'ticket')}, in ${plural(files, 'file')} with their records.`;
        report(options, restored, [
          files > 0 ? line : 'The ledger has all that its copy has.',
          ...others.map((id) => `Another ledger has a copy too. Move .ct2/ away, then run "ct2 restore --from ${id}".`),
        ]);
      }),
};
