import { Argument } from '@commander-js/extra-typings';
import { pushBranch } from '../../core/git/branches/push';
import { discardBranch } from '../../core/git/checkouts/discard-branch';
import { startBranch } from '../../core/git/checkouts/start-branch';
import type { StepReport } from '../../core/git/files/step-report';
import { finalize, REVIEW_OUTCOMES } from '../../features/github/finalize';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { openTicket } from '../../ledger/tickets/catalog';
import { carryOption, changesOf, type CommandSpec, parkOption, TICKET, writableLedgerIn } from '../support/command';
import { reportStep } from '../support/move-report';

/** These two run after the ledger has moved on, so having nothing to act on is no failure. */
const NOTHING_TO_DO = { 'no-ledger': 0, 'not-found': 0, 'wrong-state': 0 };

const onTicket =
  (step: (ledger: WritableLedger, query: string) => Promise<StepReport>): CommandSpec['define'] =>
  (command) =>
    command
      .argument(...TICKET)
      .action(async (query, options) => reportStep(options, await step(writableLedgerIn(), query)));

export const gitStart: CommandSpec = {
  summary: 'Check out the branch of the ticket in progress, making it if need be, and restore its parked work',
  examples: ['ct2 git-start 014'],
  exits: { 'missing-argument': 1 },
  define: (command) =>
    command
      .argument(...TICKET)
      .addOption(carryOption())
      .addOption(parkOption())
      .action(async (query, options) =>
        reportStep(options, await startBranch(writableLedgerIn(), query, { changes: changesOf(options) })),
      ),
};

export const gitSubmit: CommandSpec = {
  summary: "Push the ticket's branch and open its pull request",
  examples: ['ct2 git-submit 014'],
  exits: { 'missing-argument': 1 },
  define: onTicket(pushBranch),
};

export const gitFinalize: CommandSpec = {
  summary: 'Carry a verdict to the pull request: merge it if so configured, or comment on an escalation',
  examples: ['ct2 git-finalize approved 014'],
  exits: { ...NOTHING_TO_DO, usage: 1 },
  define: (command) =>
    command
      .addArgument(new Argument('<verdict>', 'how the review ended').choices(REVIEW_OUTCOMES))
      .argument(...TICKET)
      .action(async (outcome, query, options) => {
        const ledger = writableLedgerIn();
        const ticket = openTicket(ledger, query, ['done', 'rejected', 'escalated', 'in-review']);
        reportStep(options, await finalize(ledger, ticket, outcome));
      }),
};

export const gitCleanup: CommandSpec = {
  summary: "Close the ticket's pull request, and delete the branch it started, here and on origin",
  examples: ['ct2 git-cleanup 014'],
  exits: { ...NOTHING_TO_DO, 'missing-argument': 1 },
  define: onTicket((ledger, query) => discardBranch(ledger, openTicket(ledger, query))),
};
