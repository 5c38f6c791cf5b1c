import { Option } from '@commander-js/extra-typings';
import { helmAuto as plan } from '../../flows/discover/helm-auto';
import { INPUTS } from '../../flows/discover/inputs';
import { type CommandSpec, PROJECT_DIR_OPTION, textOf, writableLedgerIn } from '../support/command';
import { editorReport } from '../support/editor-report';
import { report } from '../support/output';
import {
  explorersOption,
  minutesCap,
  personAt,
  runContextFor,
  STOPPED,
  tokensCap,
  usdCap,
} from '../support/run-options';

export const helmAuto: CommandSpec = {
  summary: 'Have an agent find work towards an objective. CT2 screens each candidate, and drafts those that hold',
  examples: [
    'ct2 helm-auto "Harden the CSV import" --target src/csv --horizon "this week" \\',
    '  --stopping-rule 5 --quality-bar checked --sources repository --seal-policy draft',
  ],
  exits: { agent: STOPPED },
  define: (command) =>
    command
      .argument('[objective...]', 'what the tickets should work towards')
      .option('--objective-file <file>', 'the same, from a file')
      .option('--target <paths>', 'the files or folders to look at, with commas between; "." for all')
      .option('--horizon <text>', 'how far ahead to plan')
      .option('--stopping-rule <rule>', 'a number of tickets, or "dry"')
      .option(
        '--quality-bar <text>',
        'what each ticket must meet. Unless it is "sealable", that includes a bound check',
      )
      .option('--sources <sources>', '"repository", or the hosts that may be cited, with commas between')
      .addOption(new Option('--seal-policy <policy>', 'whether to seal them').choices(INPUTS.sealPolicy.options))
      .addOption(explorersOption())
      .option('--wait', 'ask for missing inputs in Needs You, and wait')
      .addOption(minutesCap())
      .addOption(tokensCap())
      .addOption(usdCap())
      .option(...PROJECT_DIR_OPTION)
      .action(async (words, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const { target, horizon, stoppingRule, qualityBar, sources, sealPolicy, explorers = 1 } = options;
        const { audit, lines } = await plan(runContextFor(ledger, options, { patient: true }), {
          objective: textOf(ledger, words.join(' '), options.objectiveFile),
          inputs: { target, horizon, stoppingRule, qualityBar, sources, sealPolicy },
          explorers,
          person: personAt(options),
        });
        editorReport.notes = lines.slice(0, 1);
        report(options, audit, lines);
        if (!audit.complete) process.exitCode = STOPPED;
      }),
};
