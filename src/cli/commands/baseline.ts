import { chartsOf, sharesOf } from '../../features/insights/charts';
import { insightsOf } from '../../features/insights/insights';
import { paths } from '../../ledger/model/paths';
import { replaceFile } from '../../ledger/store/disk';
import { formatJson } from '../../ledger/text/json';
import { type CommandSpec, PROJECT_DIR, writableLedgerIn } from '../support/command';
import { report } from '../support/output';

export const baseline: CommandSpec = {
  summary: 'Work out the scorecard that Insights draws, and save it',
  examples: ['ct2 baseline --json'],
  define: (command) =>
    command.argument(...PROJECT_DIR).action(async (folder, options) => {
      const ledger = writableLedgerIn(folder);
      const figures = await insightsOf(ledger);
      replaceFile(ledger, paths.scorecard, formatJson(figures));
      report(options, figures, [
        ...sharesOf(figures).map(({ title, figure, detail, caution = '' }) =>
          `${title}: ${figure} (${detail}) ${caution}`.trim(),
        ),
        ...chartsOf(figures).flatMap(({ title, note, bars }) => [
          `\n${title}. ${note}`,
          ...bars.map(({ label, figure }) => `  ${label}: ${figure}`),
        ]),
        `\nSaved in ${paths.scorecard}.`,
      ]);
    }),
};
