import { draftFollowUp } from '../../core/landing/follow-up';
import { recheck as recheckTickets } from '../../core/landing/recheck';
import { summarise } from '../../core/tickets/summary';
import { plural } from '../../ledger/text/lines';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import { describeOutcome } from '../../system/shell-outcome';
import {
  type CommandSpec,
  failIf,
  PROJECT_DIR,
  PROJECT_DIR_OPTION,
  TICKET,
  writableLedgerIn,
} from '../support/command';
import { note, report, warn } from '../support/output';
import { cancellation, endOfOutput, resultJson } from '../support/progress';

export const recheck: CommandSpec = {
  summary: "Run landed tickets' checks on today's code, and exit 1 on a regression",
  examples: ['ct2 recheck', 'ct2 recheck 012 014'],
  // Exit 1 means a regression, and nothing else.
  exits: { 'no-ledger': 2, 'not-found': 2, ambiguous: 2, 'wrong-state': 2 },
  define: (command) =>
    command
      .argument('[tickets...]', 'done tickets; all of them by default')
      .option(...PROJECT_DIR_OPTION)
      .action(async (queries, options) => {
        const { tickets, skipped, commands } = await recheckTickets(writableLedgerIn(options.projectDir), queries, {
          signal: cancellation(),
          onWarning: warn,
          onCommand: (line, position, total) => note(`[${position}/${total}] ${line}`),
          onCommandEnd: (_, result) =>
            note(
              [`    ${describeOutcome(result)}`, ...(result.exitCode === 0 ? [] : endOfOutput(result.output))].join(
                '\n',
              ),
            ),
        });
        const regressed = tickets.filter(({ results }) => results.some(({ ok }) => !ok));
        const data = {
          ok: regressed.length === 0,
          commands,
          skipped,
          tickets: tickets.map(({ id, results }) => ({
            id,
            ok: results.every(({ ok }) => ok),
            results: results.map(resultJson),
          })),
        };
        report(options, data, [
          ...skipped.map(({ id, reason }) => `${id} was passed over. ${reason}`),
          ...regressed.flatMap(({ id, title, results }) => [
            `${id} has regressed: ${title}`,
            ...results.filter(({ ok }) => !ok).map(({ ac, command }) => `  AC${ac} fails: ${command}`),
            `  "ct2 follow-up ${id}" drafts a ticket to mend it.`,
          ]),
          `${plural(tickets.length, 'ticket')} rechecked with ${plural(commands, 'command')}, ${regressed.length} regressed.`,
        ]);
        failIf(regressed.length > 0);
      }),
};

export const followUp: CommandSpec = {
  summary: 'Draft a ticket to mend a done one that has regressed, or that cannot land',
  examples: ['ct2 follow-up 014'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .action(async (query, folder, options) => {
        const ledger = writableLedgerIn(folder);
        const ticket = await draftFollowUp(ledger, openTicket(ledger, query, ['done']));
        report(options, summarise(new Catalog(ledger), ticket), `The follow-up is ${ticket.path}`);
      }),
};
