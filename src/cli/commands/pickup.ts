import { Option } from '@commander-js/extra-typings';
import { startTicket } from '../../app/start-ticket';
import { renderDigest } from '../../core/reviews/lessons';
import {
  carryOption,
  changesOf,
  type CommandSpec,
  parkOption,
  PROJECT_DIR,
  writableLedgerIn,
} from '../support/command';
import { problemJson, report, warn, warnOf } from '../support/output';
import { setUpWorktree } from './checkout';

export const pickup: CommandSpec = {
  summary: 'Start the next ticket: rework first, then by priority, then by age',
  examples: ['ct2 pickup --ticket 014', 'ct2 pickup --ticket 015 --switch'],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .addOption(
        new Option('--source <source>', 'where to look')
          .choices(['auto', 'backlog', 'rejected'] as const)
          .default('auto' as const),
      )
      .option('--ticket <ticket>', 'this ticket or none')
      .option('--start', 'also check out its branch, as git-start does')
      .option('--switch', 'first put back the ticket in progress, with its work parked')
      .option('--worktree', 'start it in a worktree of its own')
      .addOption(carryOption())
      .addOption(parkOption())
      .action(async (folder, options) => {
        const ledger = writableLedgerIn(folder);
        const { picked, passedOver, branch, worktree, notes, warnings } = await startTicket(ledger, {
          source: options.source,
          query: options.ticket,
          start: options.start,
          makeRoom: options.switch,
          worktree: options.worktree,
          changes: changesOf(options),
        });
        warnings.forEach(warn);
        warnOf(
          ledger.project,
          passedOver.map((problem) => ({ ...problem, warning: true })),
        );
        const skipped = passedOver.length > 0 ? passedOver.map(problemJson) : undefined;
        if (!picked) {
          const nothing = options.ticket ? `No ticket that matches "${options.ticket}" is` : 'No ticket is';
          return report(options, { ticket: null, from: null, to: null, skipped }, `${nothing} ready to be picked up.`);
        }
        const { ticket, from, lessons } = picked;
        const digest = lessons.length > 0 ? renderDigest('forge', lessons) : undefined;
        if (worktree) notes.push(...(await setUpWorktree(ledger, ticket.id, worktree, options)).lines);
        const data = {
          ticket: ticket.name,
          from,
          to: ticket.state,
          skipped,
          lessons_digest: digest,
          branch,
          worktree: worktree?.path,
        };
        report(options, data, [
          `${ticket.name} moved from ${from} to ${ticket.state}.`,
          ...notes.filter((note) => note !== branch),
          ...(branch && !worktree ? [`You are on ${branch}.`] : []),
          ...(digest ? ['', digest] : []),
        ]);
      }),
};
