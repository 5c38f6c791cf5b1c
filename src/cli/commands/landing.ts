import { land as landTicket } from '../../core/landing/land';
import { refresh as refreshTicket } from '../../core/landing/refresh';
import { type CommandSpec, failIf, PROJECT_DIR, TICKET, writableLedgerIn } from '../support/command';
import { editorReport } from '../support/editor-report';
import { reportStep } from '../support/move-report';
import { checkProgress } from '../support/progress';

export const land: CommandSpec = {
  summary: "Merge a done ticket's reviewed commit, once its checks pass on the merged result",
  examples: ['ct2 land 014', 'ct2 land 014 --push'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .option('--local', 'merge here, even if it has a pull request')
      .option('--push', 'merge here, then push the base branch')
      .action(async (query, folder, options) =>
        reportStep(
          options,
          await landTicket(writableLedgerIn(folder), query, { ...options, ...checkProgress(options) }),
        ),
      ),
};

export const refresh: CommandSpec = {
  summary: 'Bring the base into a ticket that is in review or not landed, and run its checks again',
  examples: ['ct2 refresh 014'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .action(async (query, folder, options) => {
        const { advice, ...refreshed } = await refreshTicket(writableLedgerIn(folder), query, checkProgress(options));
        const { notes } = refreshed;
        reportStep(options, { ...refreshed, notes: advice ? [`${notes.join(' ')} ${advice}`] : notes });
        editorReport.notes = notes;
        failIf(!refreshed.ok);
      }),
};
