import { checkAndTick, tickCriteria } from '../../app/check-and-tick';
import { isUnstarted, runChecks } from '../../core/verify/run-checks';
import { criteriaNumbered, passedCriteria, setTicks } from '../../core/verify/tick';
import { Refusal } from '../../ledger/model/problem';
import { openForWriting } from '../../ledger/store/lock';
import { plural } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import {
  type CommandSpec,
  criterionNumbers,
  failIf,
  ledgerIn,
  PROJECT_DIR,
  PROJECT_DIR_OPTION,
  TICKET,
  writableLedgerIn,
} from '../support/command';
import { report, warn } from '../support/output';
import { checkProgress, resultJson } from '../support/progress';

const named = (numbers: number[]): string => [...new Set(numbers)].map((number) => `AC${number}`).join(', ');

export const acVerify: CommandSpec = {
  summary: "Run a ticket's sealed checks, and record each result with the code it ran on",
  examples: ['ct2 ac-verify 014 --ac 2 --tick'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .option('--ac <number>', 'only the checks of this criterion; repeatable', criterionNumbers)
      .option('--tick', 'tick each criterion whose checks pass')
      .option('--before-work', 'flag checks that pass already; implied for a ticket that was never picked up')
      .option('--no-record', 'write no evidence')
      .action(async (query, folder, options) => {
        const ledger = ledgerIn(folder);
        const { ac: only, record, tick } = options;
        if (tick && (!record || options.beforeWork))
          throw new Refusal('usage', '--tick needs a recorded run of finished work.');
        const ticket = openTicket(ledger, query, tick ? ['in-progress'] : undefined);
        criteriaNumbered(ticket, only ?? []);
        const beforeWork = options.beforeWork || isUnstarted(ledger, ticket);
        const run = { ...checkProgress(options), only, record, beforeWork };
        const results = tick
          ? (await checkAndTick(openForWriting(ledger), ticket, run)).results
          : await runChecks(ledger, ticket, run);
        const passed = passedCriteria(results);
        if (beforeWork && passed.length > 0)
          warn(`${named(passed)} passed before any work, so passing later will not show the work.`);

        const failed = results.filter(({ ok }) => !ok).map(({ ac }) => ac);
        const data = {
          ticket: ticket.id,
          round: String(ticket.round),
          bindings: results.length,
          ok: failed.length === 0,
          results: results.map(resultJson),
        };
        const tally = `${results.length - failed.length} of ${plural(results.length, 'check')} passed.`;
        report(
          options,
          data,
          results.length === 0
            ? 'No command is bound, so nothing was run.'
            : failed.length > 0
              ? `${tally} Failed: ${named(failed)}.`
              : tally,
        );
        // A run can pass and prove nothing, which leaves its criterion unticked.
        failIf(failed.length > 0 || Boolean(tick && results.some(({ ac }) => !passed.includes(ac))));
      }),
};

const ticking =
  (checked: boolean): CommandSpec['define'] =>
  (command) =>
    command
      .argument(...TICKET)
      .argument('<criteria...>', 'their numbers', criterionNumbers)
      .option(...PROJECT_DIR_OPTION)
      .action(async (query, numbers, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        await (checked
          ? tickCriteria(ledger, query, numbers, checkProgress(options))
          : setTicks(ledger, query, numbers, false));
        report(options, { criteria: numbers, checked }, `${checked ? 'Ticked' : 'Unticked'} ${named(numbers)}.`);
      });

export const tick: CommandSpec = {
  summary: 'Tick criteria. One with a bound check is ticked only if that passes now',
  examples: ['ct2 tick 014 1 3'],
  define: ticking(true),
};

export const untick: CommandSpec = {
  summary: 'Untick criteria',
  examples: ['ct2 untick 014 2'],
  define: ticking(false),
};
