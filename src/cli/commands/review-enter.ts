import { submit } from '../../workflow/moves/submit';
import { type CommandSpec, ledgerIn, PROJECT_DIR, TICKET } from '../command';
import { reportMove } from '../move-report';
import { checkProgress } from '../progress';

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
