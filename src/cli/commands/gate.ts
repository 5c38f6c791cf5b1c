import { adoptSuggestedGates, gatesOf, type RepositoryGate, runGate } from '../../core/verify/repository-gates';
import { Refusal } from '../../ledger/model/problem';
import { openForWriting } from '../../ledger/store/lock';
import { type CommandSpec, failIf, ledgerIn, PROJECT_DIR_OPTION } from '../support/command';
import { note, report } from '../support/output';
import { checkProgress, failureLines } from '../support/progress';

const listed = (gates: RepositoryGate[]): string[] => gates.map(({ name, command }) => `${name}: ${command}`);

export const gate: CommandSpec = {
  summary: "Run the repository's gates and record each. A skipped gate is no pass",
  examples: ['ct2 gate', 'ct2 gate lint test', 'ct2 gate --adopt'],
  define: (command) =>
    command
      .argument('[names...]', 'by default, all')
      .option('--list', 'run nothing')
      .option('--adopt', "write those that the project's scripts suggest to harness.yaml")
      .option(...PROJECT_DIR_OPTION)
      .action(async (names, options) => {
        const ledger = ledgerIn(options.projectDir);
        const all = options.adopt ? adoptSuggestedGates(openForWriting(ledger)) : gatesOf(ledger);
        if (options.list || options.adopt)
          return report(options, { gates: all }, all.length > 0 ? listed(all) : 'There is no gate.');
        const unknown = names.find((name) => !all.some((each) => each.name === name));
        if (all.length === 0)
          throw new Refusal('not-found', 'There is no gate. Name commands under "gates:" in .ct2/config/harness.yaml.');
        if (unknown)
          throw new Refusal(
            'not-found',
            `There is no gate "${unknown}". These are: ${all.map(({ name }) => name).join(', ')}.`,
          );
        openForWriting(ledger);

        const results = [];
        for (const each of all.filter(({ name }) => names.length === 0 || names.includes(name))) {
          const run = await runGate(ledger, each, 'gates', checkProgress(options));
          const { name, command, status, evidence } = run;
          failureLines(run).forEach(note);
          results.push({ name, command, status, evidence });
        }
        const passed = results.filter(({ status }) => status === 'passed').length;
        report(options, { ok: passed === results.length, results }, `${passed} of ${results.length} passed.`);
        failIf(passed < results.length);
      }),
};
