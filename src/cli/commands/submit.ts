import { submitByHand, ticketToSubmit } from '../../app/submit-by-hand';
import { criteriaNumbered } from '../../core/verify/tick';
import { listSome } from '../../ledger/text/lines';
import { oneLine, plainText } from '../../system/terminal-text';
import { criterionNumbers, PROJECT_DIR_OPTION, writableLedgerIn, type CommandSpec } from '../support/command';
import { reportMove } from '../support/move-report';
import { note, print } from '../support/output';
import { checkProgress } from '../support/progress';
import { askLine, askYesOrNo, isInteractive } from '../support/prompt';

export const submit: CommandSpec = {
  summary: 'Run the checks of your work, commit it if you like, and hand it to review',
  examples: ['ct2 submit', 'ct2 submit 014 --commit --met 2'],
  define: (command) =>
    command
      .argument('[ticket]', 'by default, the one in progress here')
      .option('--met <number>', 'say that a criterion with no check is met; repeatable', criterionNumbers)
      .option('--commit', 'commit what is uncommitted')
      .option('--message <text>', 'the same, with this message')
      .option('--yes', 'answer yes: every criterion with no check is met, and the work is committed')
      .option('--resolved <text>', 'how the findings of the last review were resolved')
      .option('--unchanged', 'submit it again although nothing has changed since changes were requested')
      .option('--push', 'once it is proven, push its branch and open its pull request')
      .option(...PROJECT_DIR_OPTION)
      .action(async (query, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const mayAsk = isInteractive(options) && !options.yes && !process.env.CT2_REPORT_FILE;
        const agrees = async (question: string) => mayAsk && askYesOrNo(oneLine(plainText(question)));
        const found = ticketToSubmit(ledger, query);
        criteriaNumbered(found, options.met ?? []);
        const { ticket, warnings } = await submitByHand(ledger, found, {
          ...checkProgress(options),
          push: options.push,
          message: options.message,
          answers: {
            isMet: async ({ number, label }) =>
              Boolean(options.yes ?? options.met?.includes(number)) || agrees(`"${label}" has no check. Is it met?`),
            async mayCommit(files) {
              const may =
                Boolean(options.yes ?? options.commit ?? options.message) ||
                (await agrees(`Commit ${listSome(files)}?`));
              if (!may && !mayAsk) note('Some of the work is uncommitted. Add --commit to have it committed.');
              return may;
            },
            resolutionOf: async (title) =>
              options.resolved ??
              (mayAsk ? askLine(`How did you resolve "${oneLine(plainText(title))}"? (Enter skips) `) : ''),
            maySubmitUnchanged: async () =>
              options.unchanged ?? agrees('Nothing has changed since changes were requested. Submit it as it is?'),
          },
        });
        reportMove(options, ledger, ticket, warnings);
        if (!options.json)
          print(`Next, "ct2 review ${ticket.id}" reviews it yourself, or "ct2 run ${ticket.id}" has agents do it.`);
      }),
};
