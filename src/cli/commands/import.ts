import path from 'node:path';
import { describeRow, type ImportPlan, type ImportRow, planImport, runImport } from '../../features/import/import';
import { openForWriting } from '../../ledger/store/lock';
import { plural } from '../../ledger/text/lines';
import { type CommandSpec, ledgerIn, PROJECT_DIR_OPTION } from '../support/command';
import { print, report, warn } from '../support/output';
import { askYesOrNo, isInteractive } from '../support/prompt';

const rowsThatAre = (outcome: ImportRow['outcome'], { rows }: ImportPlan) =>
  rows.filter((row) => row.outcome === outcome);

function describe(plan: ImportPlan): string[] {
  const lines = rowsThatAre('new', plan).map((row) => {
    const { label, detail } = describeRow(row);
    return `  ${row.ticket ?? 'new'}  ${label} (${detail})`;
  });
  const [before, finished] = [rowsThatAre('imported-before', plan).length, rowsThatAre('finished', plan).length];
  return [
    `${plan.source}: ${lines.length} new, ${before} imported before, ${finished} finished and left out.`,
    ...lines,
  ];
}

const taskJson = ({ task: { key, draft }, outcome, ticket, waitsFor }: ImportRow) => ({
  key: key ?? null,
  title: draft.title,
  outcome,
  ticket: ticket ?? null,
  criteria: draft.criteria?.map(({ text }) => text),
  depends_on: waitsFor.map(({ task }) => task.key),
});

export const importTasks: CommandSpec = {
  summary: 'Make drafts from a Backlog.md folder, or a Markdown task list such as that of spec-kit or Kiro',
  examples: ['ct2 import backlog --dry-run', 'ct2 import specs/001-login/tasks.md'],
  define: (command) =>
    command
      .argument('<source>', 'the folder or the file')
      .option('--dry-run', 'show what would be made, and make nothing')
      .option('--yes', 'on a terminal, do not ask first')
      .option(...PROJECT_DIR_OPTION)
      .action(async (source, options) => {
        const ledger = ledgerIn(options.projectDir);
        const plan = planImport(ledger, path.resolve(source));
        const count = rowsThatAre('new', plan).length;
        plan.warnings.forEach(warn);
        const asks = count > 0 && !options.dryRun && !options.yes && isInteractive(options);
        if (asks) print(describe(plan).join('\n'));
        if (asks && !(await askYesOrNo(`Make ${plural(count, 'draft')}?`))) return print('Nothing was made.');

        const made = options.dryRun ? [] : await runImport(openForWriting(ledger), plan);
        const data = {
          source: plan.source,
          created: made.length,
          tasks: plan.rows.map(taskJson),
          warnings: plan.warnings,
        };
        const next =
          made.length > 0
            ? `Made ${plural(made.length, 'draft')}. "ct2 seal ${made[0]!.ticket}" says what one still needs.`
            : 'Nothing was made.';
        report(options, data, [...(asks ? [] : describe(plan)), next]);
      }),
};
