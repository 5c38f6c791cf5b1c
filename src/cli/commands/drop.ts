import { drop as dropTicket } from '../../app/drop';
import { undrop } from '../../core/lifecycle/drop';
import { Refusal } from '../../ledger/model/problem';
import { openForWriting } from '../../ledger/store/lock';
import { listDropped } from '../../ledger/tickets/dropped';
import { oneLine } from '../../system/terminal-text';
import { type CommandSpec, ledgerIn, PROJECT_DIR_OPTION, textOf, TICKET } from '../support/command';
import { editorReport } from '../support/editor-report';
import { reportMove } from '../support/move-report';
import { note, report, warn } from '../support/output';

export const drop: CommandSpec = {
  summary: 'Retire an open ticket: its records are archived, its branch is kept and its id stays taken',
  examples: ['ct2 drop 014 --reason "The vendor fixed it."', 'ct2 drop 014 --undo'],
  define: (command) =>
    command
      .argument('[ticket]', TICKET[1])
      .option('--reason <text>', 'why it is not wanted')
      .option('--reason-file <file>', 'the same, from a file')
      .option('--undo', 'bring a dropped ticket back')
      .option('--list', 'list the dropped tickets')
      .option(...PROJECT_DIR_OPTION)
      .action(async (query, options) => {
        const ledger = ledgerIn(options.projectDir);
        if (options.list) {
          const dropped = listDropped(ledger);
          const lines = dropped.map(({ name, from, reason }) => oneLine(`${name} · from ${from} · ${reason}`));
          return report(options, { dropped }, lines.length > 0 ? lines : 'No ticket has been dropped.');
        }
        if (query === undefined) throw new Refusal('usage', 'Name a ticket, or give --list.');
        if (options.undo) {
          const { ticket, notes, warnings } = await undrop(openForWriting(ledger), query);
          notes.forEach(note);
          warnings.forEach(warn);
          return reportMove(options, ledger, ticket);
        }
        const { id, name, from, dependants, notes, warnings } = await dropTicket(
          openForWriting(ledger),
          query,
          textOf(ledger, options.reason, options.reasonFile),
        );
        warnings.forEach(warn);
        editorReport.notes = notes;
        if (dependants.length > 0)
          warn(`These tickets depend on ${id}, and now wait for you: ${dependants.join(', ')}.`);
        const line = `${name} is dropped. "ct2 drop ${id} --undo" brings it back.`;
        report(options, { ticket: name, from, to: 'dropped', dependants, notes }, [...notes, line]);
      }),
};
