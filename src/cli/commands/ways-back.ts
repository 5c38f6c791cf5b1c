import { Option } from '@commander-js/extra-typings';
import { putBack as putTicketBack } from '../../app/put-back';
import { revise as reviseTicket } from '../../app/revise';
import { sendBack as sendTicketBack } from '../../app/send-back';
import { discardBranch } from '../../core/git/checkouts/discard-branch';
import { resume as resumeTicket } from '../../core/lifecycle/resume';
import { REVISABLE } from '../../core/lifecycle/revise';
import { assertPerson } from '../../core/tickets/person';
import { type CommandSpec, PROJECT_DIR, textOf, TICKET, writableLedgerIn } from '../support/command';
import { reportMove } from '../support/move-report';
import { note, warn } from '../support/output';

export const putBack: CommandSpec = {
  summary: 'Return the ticket in progress to the backlog, with its branch and ticks, and park its uncommitted work',
  examples: ['ct2 put-back 014'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .option('--keep', 'leave the uncommitted work in the working files')
      .action(async (query, folder, options) => {
        const ledger = writableLedgerIn(folder);
        const { ticket, notes } = await putTicketBack(ledger, query, { keep: options.keep && "ticket's" });
        notes.forEach(note);
        reportMove(options, ledger, ticket);
      }),
};

export const resume: CommandSpec = {
  summary: 'Return an escalated ticket to where it was, with its branch and reviews',
  examples: ['ct2 resume 014'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .action(async (query, folder, options) => {
        const ledger = writableLedgerIn(folder);
        assertPerson('resume an escalated ticket');
        reportMove(options, ledger, await resumeTicket(ledger, query));
      }),
};

export const sendBack: CommandSpec = {
  summary: 'End a review as a rejection: to rework, or to escalated in the last round',
  examples: ['ct2 send-back 014 --reason "The migration is missing."'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .option('--reason <text>', 'what has to change')
      .addOption(new Option('--reason-file <file>', 'the same, from a file').conflicts('reason'))
      .action(async (query, folder, options) => {
        const ledger = writableLedgerIn(folder);
        reportMove(
          options,
          ledger,
          await sendTicketBack(ledger, query, textOf(ledger, options.reason, options.reasonFile)),
        );
      }),
};

export const revise: CommandSpec = {
  summary: 'Return a ticket to draft, archiving its sealed text, plans and reviews',
  examples: ['ct2 revise 014'],
  launcherArgs: ['--from=escalated'],
  exits: { usage: 1 },
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .addOption(new Option('--from <state>', 'refuse unless it is in this state').choices(REVISABLE))
      .option('--discard', 'also close its pull request and delete its branch, here and on origin')
      .action(async (query, folder, options) => {
        const ledger = writableLedgerIn(folder);
        const { ticket, before, archive } = await reviseTicket(ledger, query, options.from);
        if (archive) note(`Its records are in ${archive}/.`);
        if (options.discard) {
          const { notes, warnings } = await discardBranch(ledger, before);
          notes.forEach(note);
          warnings.forEach(warn);
        }
        reportMove(options, ledger, ticket);
      }),
};
