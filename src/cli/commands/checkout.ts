import path from 'node:path';
import { closeWorktree, type OpenedWorktree, openWorktree } from '../../core/git/checkouts/worktree';
import { restoreParked } from '../../core/git/files/unparking';
import { setUpCheckout, suggestedSetUp } from '../../core/git/setup/set-up';
import { configuredSetUp } from '../../core/git/setup/setting';
import type { Ledger } from '../../ledger/reader/ledger';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import { findDropped } from '../../ledger/tickets/dropped';
import { type CommandSpec, PROJECT_DIR, PROJECT_DIR_OPTION, TICKET, writableLedgerIn } from '../support/command';
import { reportStep } from '../support/move-report';
import { checkProgress } from '../support/progress';

/** Runs the set-up that was asked for, or configured for new worktrees. A mere suggestion is only shown. */
export async function setUpWorktree(
  ledger: Ledger,
  id: string,
  { path, created }: OpenedWorktree,
  options: { json?: boolean; setup?: string | boolean },
): Promise<{ lines: string[]; suggested_setup?: string }> {
  const suggested = await suggestedSetUp(ledger);
  const { setup = created && configuredSetUp(ledger) } = options;
  const command = setup === true ? suggested : setup;
  if (command) await setUpCheckout(ledger, path, { ...checkProgress(options), command, isShared: true });
  const hint = created && suggested && !command ? [`"ct2 worktree ${id} --setup" runs "${suggested}" there.`] : [];
  return { lines: [`The worktree of ${id} is ${path}`, ...hint], suggested_setup: suggested };
}

export const worktree: CommandSpec = {
  summary: 'Give a ticket a worktree of its own, where its checks then run. Landing removes it',
  examples: ['ct2 worktree 014 --setup'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .option('--setup [command]', 'set it up, by default with the command that the lock file suggests')
      .option('--setup-file <file>', 'the same, from a file')
      .option('--remove', 'remove it, unless it holds uncommitted work')
      .action(async (query, folder, options) => {
        const ledger = writableLedgerIn(folder);
        if (options.remove) {
          const ticket = findDropped(ledger, query) ?? new Catalog(ledger).find(query);
          const closed = await closeWorktree(ledger, ticket);
          return reportStep(
            options,
            closed.notes.length > 0 ? closed : { ...closed, notes: [`${ticket.id} has no worktree.`] },
          );
        }
        const ticket = openTicket(ledger, query);
        const opened = await openWorktree(ledger, ticket);
        const setup = options.setupFile ? (ledger.read(path.resolve(options.setupFile)) ?? '') : options.setup;
        const { lines, ...more } = await setUpWorktree(ledger, ticket.id, opened, { ...options, setup });
        reportStep(options, { ...opened, ...more, notes: [...opened.notes, ...lines] });
      }),
};

export const unpark: CommandSpec = {
  summary: 'Restore parked changes that belong to no ticket, or those of the ticket in progress',
  examples: ['ct2 unpark', 'ct2 unpark 014 --markers'],
  define: (command) =>
    command
      .argument('[ticket]', TICKET[1])
      .option('--markers', 'where they conflict with the code, write conflict markers')
      .option(...PROJECT_DIR_OPTION)
      .action(async (query, options) =>
        reportStep(options, await restoreParked(writableLedgerIn(options.projectDir), query, options)),
      ),
};
