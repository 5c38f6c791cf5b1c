import path from 'node:path';
import { readTemplate } from '../../core/tickets/create';
import { blockersOf } from '../../features/board/describe';
import {
  describeRow,
  fillGap,
  type Gap,
  GAPS,
  type ImportPlan,
  type ImportRow,
  planImport,
  previewOf,
  rowsLacking,
  runImport,
} from '../../features/import/import';
import { openForWriting } from '../../ledger/store/lock';
import { plural } from '../../ledger/text/lines';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import { collect, type CommandSpec, ledgerIn, PROJECT_DIR_OPTION } from '../support/command';
import { print, report, warn } from '../support/output';
import { askLine, askYesOrNo, isInteractive } from '../support/prompt';

const rowsThatAre = (outcome: ImportRow['outcome'], { rows }: ImportPlan) =>
  rows.filter((row) => row.outcome === outcome);

function describe(plan: ImportPlan, template?: string): string[] {
  const fresh = rowsThatAre('new', plan);
  const lines = fresh.flatMap((row) => {
    const { label, detail } = describeRow(row);
    const sections = template === undefined ? [] : previewOf(template, row).map((line) => `       ${line}`);
    return [`  ${row.ticket ?? 'new'}  ${label} (${detail})`, ...sections];
  });
  const [before, finished] = [rowsThatAre('imported-before', plan).length, rowsThatAre('finished', plan).length];
  return [
    `${plan.source}: ${fresh.length} new, ${before} imported before, ${finished} finished or cancelled.`,
    ...lines,
  ];
}

const taskJson = ({ task: { key, draft }, outcome, ticket, waitsFor }: ImportRow) => ({
  key: key ?? null,
  title: draft.title,
  outcome,
  ticket: ticket ?? null,
  criteria: draft.criteria?.map(({ text }) => text),
  requirements: draft.requirements,
  constraints: draft.constraints,
  context: draft.context,
  files: draft.touchedFiles,
  depends_on: waitsFor.map(({ task }) => task.key),
});

export const importTasks: CommandSpec = {
  summary: 'Make drafts from a Markdown task list, or from spec-kit, Kiro, Backlog.md, Task Master or beads',
  examples: ['ct2 import backlog --dry-run', 'ct2 import specs/001-login/tasks.md'],
  define: (command) =>
    command
      .argument('<source>', 'the folder or the file')
      .option('--dry-run', 'show what would be made, and make nothing')
      .option('--constraint <text>', 'for each draft that has no constraint; repeatable', collect)
      .option('--criterion <text>', 'for each draft that has no criterion; repeatable', collect)
      .option('--file <path>', 'for each draft that names no file; repeatable', collect)
      .option('--yes', 'on a terminal, do not ask first')
      .option(...PROJECT_DIR_OPTION)
      .action(async (source, options) => {
        const ledger = ledgerIn(options.projectDir);
        const plan = planImport(ledger, path.resolve(source));
        const count = rowsThatAre('new', plan).length;
        plan.warnings.forEach(warn);
        const asks = count > 0 && !options.dryRun && !options.yes && isInteractive(options);
        const given = { constraints: options.constraint, criteria: options.criterion, touchedFiles: options.file };
        for (const gap of Object.keys(GAPS) as Gap[]) {
          const { length } = rowsLacking(plan.rows, gap);
          const typed =
            asks &&
            length > 0 &&
            !given[gap] &&
            (await askLine(`${length} of them lack ${GAPS[gap].one}. Type one for them all, or press Enter: `)).trim();
          fillGap(plan.rows, gap, given[gap] ?? (typed ? [typed] : []));
        }
        if (asks) print(describe(plan, readTemplate(ledger)).join('\n'));
        if (asks && !(await askYesOrNo(`Make ${plural(count, 'draft')}?`))) return print('Nothing was made.');

        const made = options.dryRun ? [] : await runImport(openForWriting(ledger), plan);
        const data = {
          source: plan.source,
          created: made.length,
          tasks: plan.rows.map(taskJson),
          warnings: plan.warnings,
        };
        const unready = made.filter(
          ({ ticket }) => blockersOf(new Catalog(ledger), openTicket(ledger, ticket!)).length > 0,
        );
        const gaps = (Object.keys(GAPS) as Gap[]).flatMap((gap) => {
          const { length } = rowsLacking(plan.rows, gap);
          return options.dryRun && length > 0
            ? `${length} of them lack ${GAPS[gap].one}. ${GAPS[gap].flag} gives one to them all.`
            : [];
        });
        const next = [
          made.length > 0
            ? `Made ${plural(made.length, 'draft')}, of which ${made.length - unready.length} can be sealed as they are.`
            : 'Nothing was made.',
          ...(unready.length > 0
            ? [
                `"ct2 seal ${unready[0]!.ticket}" says what one still needs, and "ct2 helm --complete" has an agent fill in what they lack.`,
              ]
            : []),
        ];
        const listing = asks || options.json ? [] : describe(plan, options.dryRun && readTemplate(ledger));
        report(options, data, [...listing, ...gaps, ...next]);
      }),
};
