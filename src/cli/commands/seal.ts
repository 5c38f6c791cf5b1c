import { seal as sealTicket } from '../../core/lifecycle/seal';
import { type CommandSpec, PROJECT_DIR, TICKET, writableLedgerIn } from '../support/command';
import { reportMove } from '../support/move-report';

export const seal: CommandSpec = {
  summary: "Freeze a draft's requirements and checks, and move it to the backlog",
  examples: ['ct2 seal 014'],
  exits: { 'missing-argument': 1, gate: 1, conflict: 1, 'wrong-state': 2 },
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .action(async (query, folder, options) => {
        const ledger = writableLedgerIn(folder);
        const { ticket, advice } = await sealTicket(ledger, query);
        reportMove(options, ledger, ticket, advice);
      }),
};
