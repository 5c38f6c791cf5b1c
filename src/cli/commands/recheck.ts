import { startFollowUp } from '../../app/start-follow-up';
import { draftFollowUp } from '../../core/landing/follow-up';
import { retireChecks } from '../../core/landing/keep-green';
import { recheck as recheckTickets, tryDoneTickets } from '../../core/landing/recheck';
import { assuranceJson, assuranceOf } from '../../core/lifecycle/assurance';
import { summarise } from '../../core/tickets/summary';
import { describeRun } from '../../core/verify/run-wording';
import { describeDoubt } from '../../core/verify/trials/doubts';
import { Refusal } from '../../ledger/model/problem';
import { plural } from '../../ledger/text/lines';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import {
  type CommandSpec,
  criterionNumbers,
  failIf,
  PROJECT_DIR,
  PROJECT_DIR_OPTION,
  TICKET,
  writableLedgerIn,
} from '../support/command';
import { editorReport } from '../support/editor-report';
import { note, report, warn } from '../support/output';
import { cancellation, checkProgress, failureLines, resultJson } from '../support/progress';

export const recheck: CommandSpec = {
  summary: "Run landed tickets' checks on today's code, and exit 1 on a regression",
  examples: [
    'ct2 recheck',
    'ct2 recheck 012 014',
    'ct2 recheck --trials',
    'ct2 recheck 012 --retire 2 --reason "014 replaces it"',
  ],
  // Exit 1 means a regression, and nothing else.
  exits: { 'no-ledger': 2, 'not-found': 2, ambiguous: 2, 'wrong-state': 2 },
  define: (command) =>
    command
      .argument('[tickets...]', 'done tickets; all of them by default')
      .option(...PROJECT_DIR_OPTION)
      .option(
        '--trials',
        'also run the trials of each that had none. Tickets that you name get that anyway, and with this have theirs run again',
      )
      .option('--retire <criterion>', "run nothing, and let this criterion's checks go; repeatable", criterionNumbers)
      .option('--reason <text>', 'why they no longer have to pass')
      .action(async (queries, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        if (options.retire) {
          if (queries.length !== 1) throw new Refusal('usage', 'Name the one ticket whose check is to be retired.');
          const ticket = openTicket(ledger, queries[0]!, ['done']);
          retireChecks(ledger, ticket, options.retire, options.reason ?? '');
          const criteria = options.retire.map((ac) => `AC${ac}`).join(', ');
          return report(
            options,
            { ticket: ticket.id, retired: options.retire },
            `${criteria} of ${ticket.id} no longer has to pass.`,
          );
        }
        const trialOptions = { ...checkProgress({ json: true }), afresh: options.trials && queries.length > 0 };
        const tried = options.trials || queries.length > 0 ? await tryDoneTickets(ledger, queries, trialOptions) : [];
        const trials = tried.map((ticket) => ({ id: ticket.id, ...assuranceJson(assuranceOf(ledger, ticket)) }));
        const { tickets, skipped, commands } = await recheckTickets(ledger, queries, {
          signal: cancellation(),
          onWarning: warn,
          onCommand: (line, position, total) => note(`[${position}/${total}] ${line}`),
          onCommandEnd: (_, result) => note([`    ${describeRun(result)}`, ...failureLines(result)].join('\n')),
        });
        const regressed = tickets.filter(({ results }) => results.some(({ ok }) => !ok));
        const data = {
          ok: regressed.length === 0,
          commands,
          skipped,
          trials: trials.length > 0 ? trials : undefined,
          tickets: tickets.map(({ id, results }) => ({
            id,
            ok: results.every(({ ok }) => ok),
            results: results.map(resultJson),
          })),
        };
        report(options, data, [
          ...trials.flatMap(({ id, level, doubts }) => [
            `After its trials, ${id} is ${level}.`,
            ...doubts.map((doubt) => `  ${describeDoubt(doubt)}`),
          ]),
          ...skipped.map(({ id, reason }) => `${id} was passed over. ${reason}`),
          ...regressed.flatMap(({ id, title, results }) => [
            `${id} has regressed: ${title}`,
            ...results.filter(({ ok }) => !ok).map(({ ac, command }) => `  AC${ac} fails: ${command}`),
            `  "ct2 follow-up ${id}" drafts a ticket to fix it.`,
          ]),
          `${plural(tickets.length, 'ticket')} rechecked with ${plural(commands, 'command')}, ${regressed.length} regressed.`,
        ]);
        failIf(regressed.length > 0);
      }),
};

export const followUp: CommandSpec = {
  summary: 'Draft a ticket to fix a done one that has regressed, or that cannot land',
  examples: ['ct2 follow-up 014', 'ct2 follow-up 014 --start'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .option('--start', 'also seal it and pick it up. A merge is started for you, in a worktree')
      .action(async (query, folder, options) => {
        const ledger = writableLedgerIn(folder);
        const done = openTicket(ledger, query, ['done']);
        const {
          ticket,
          notes = [],
          warnings = [],
        } = options.start ? await startFollowUp(ledger, done) : { ticket: await draftFollowUp(ledger, done) };
        editorReport.notes = notes;
        warnings.forEach(warn);
        report(options, summarise(new Catalog(ledger), ticket), [`The follow-up is ${ticket.path}`, ...notes]);
      }),
};
