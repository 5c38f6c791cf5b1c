import { Option } from '@commander-js/extra-typings';
import { startTicket, type StartRequest } from '../../app/start-ticket';
import { startBranch } from '../../core/git/checkouts/start-branch';
import { renderDigest } from '../../core/reviews/lessons';
import { Refusal } from '../../ledger/model/problem';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { Catalog } from '../../ledger/tickets/catalog';
import {
  carryOption,
  changesOf,
  failIf,
  parkOption,
  PROJECT_DIR,
  PROJECT_DIR_OPTION,
  writableLedgerIn,
  type CommandSpec,
} from '../support/command';
import { reportStep } from '../support/move-report';
import { problemJson, report, warn, warnOf } from '../support/output';
import { setUpWorktree } from './checkout';

interface Flags {
  json?: true;
  switch?: true;
  worktree?: true;
  carry?: true;
  park?: true;
}

/** False if there was nothing to start. */
async function startAndReport(ledger: WritableLedger, request: StartRequest, options: Flags): Promise<boolean> {
  const { picked, passedOver, branch, worktree, notes, warnings } = await startTicket(ledger, {
    ...request,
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
    const nothing = request.query ? `No ticket that matches "${request.query}" is` : 'No ticket is';
    report(options, { ticket: null, from: null, to: null, skipped }, `${nothing} ready to be picked up.`);
    return false;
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
  return true;
}

const SWITCH = ['--switch', 'first move the ticket in progress to the backlog, with its work set aside'] as const;
const WORKTREE = ['--worktree', 'start it in a worktree of its own'] as const;

export const start: CommandSpec = {
  summary: 'Start work on a sealed ticket, on a branch of its own',
  examples: ['ct2 start 014', 'ct2 start 015 --switch'],
  define: (command) =>
    command
      .argument('[ticket]', 'by default, the next in the backlog')
      .option(...SWITCH)
      .option(...WORKTREE)
      .addOption(carryOption())
      .addOption(parkOption())
      .option(...PROJECT_DIR_OPTION)
      .action(async (query, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const file = query === undefined ? undefined : new Catalog(ledger).find(query);
        if (file?.state === 'draft')
          throw new Refusal(
            'wrong-state',
            `${file.id} is still a draft. "ct2 seal ${file.id}" freezes its criteria, and then it can be started.`,
          );
        if (file?.state === 'in-progress')
          return reportStep(options, await startBranch(ledger, file.name, { changes: changesOf(options) }));
        if (file) new Catalog(ledger).find(file.name, ['backlog', 'rejected']);
        failIf(!(await startAndReport(ledger, { query: file?.name, start: true }, options)));
      }),
};

export const pickup: CommandSpec = {
  summary: 'Move the next ticket to in-progress: rework first, then by priority, then by order',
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
      .option(...SWITCH)
      .option(...WORKTREE)
      .addOption(carryOption())
      .addOption(parkOption())
      .action(async (folder, options) => {
        const { source, ticket: query, start } = options;
        await startAndReport(writableLedgerIn(folder), { source, query, start }, options);
      }),
};
