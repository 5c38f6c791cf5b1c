import { submitTicket } from '../../app/submit-ticket';
import { type CommandSpec, PROJECT_DIR, TICKET, writableLedgerIn } from '../support/command';
import { reportMove } from '../support/move-report';
import { checkProgress } from '../support/progress';

export const reviewEnter: CommandSpec = {
  summary: 'Submit a ticket: pass the gate, run its checks, and pin the code for review',
  examples: ['ct2 review-enter 014'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .option('--push', 'once it is proven, push its branch and open its pull request')
      .action(async (query, folder, options) => {
        const ledger = writableLedgerIn(folder);
        const { ticket, warnings } = await submitTicket(ledger, query, {
          ...checkProgress(options),
          push: options.push,
        });
        reportMove(options, ledger, ticket, warnings);
      }),
};
