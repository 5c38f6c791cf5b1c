import { land as landTicket } from '../../core/landing/land';
import { refresh as refreshTicket } from '../../core/landing/refresh';
import { type CommandSpec, failIf, ledgerIn, PROJECT_DIR, TICKET } from '../support/command';
import { reportDelivery } from '../support/move-report';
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
        reportDelivery(options, await landTicket(ledgerIn(folder), query, { ...options, ...checkProgress(options) })),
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
        const refreshed = await refreshTicket(ledgerIn(folder), query, checkProgress(options));
        reportDelivery(options, refreshed);
        failIf(!refreshed.ok);
      }),
};
