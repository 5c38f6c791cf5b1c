import { submit } from '../../core/lifecycle/submit';
import { type CommandSpec, ledgerIn, PROJECT_DIR, TICKET } from '../support/command';
import { reportMove } from '../support/move-report';
import { checkProgress } from '../support/progress';

export const reviewEnter: CommandSpec = {
  summary: 'Submit a ticket: pass the gate, run its checks, and pin the code for review',
  examples: ['ct2 review-enter 014'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .action(async (query, folder, options) => {
        const ledger = ledgerIn(folder);
        const { ticket, warnings } = await submit(ledger, query, checkProgress(options));
        reportMove(options, ledger, ticket, warnings);
      }),
};
