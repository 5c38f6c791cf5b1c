import { Option } from '@commander-js/extra-typings';
import path from 'node:path';
import { startRun } from '../../flows/auto/auto';
import { reopenRun } from '../../flows/supervisor/begin';
import { pauseRun, stopRun } from '../../flows/supervisor/control';
import { handoffOf } from '../../flows/supervisor/handoff';
import { RunLog } from '../../flows/supervisor/log';
import { placeholdersIn } from '../../flows/supervisor/placeholders';
import { DELIVERIES, type Mode, MODES, THRESHOLDS } from '../../flows/supervisor/profile';
import { runViewOf } from '../../flows/supervisor/view';
import { Refusal } from '../../ledger/model/problem';
import { Ledger } from '../../ledger/reader/ledger';
import { openForWriting } from '../../ledger/store/lock';
import { type CommandSpec, failIf, ledgerIn, PROJECT_DIR_OPTION, textOf } from '../support/command';
import { report, warn } from '../support/output';
import { explorersOption, parallelOption, positive, usdCap } from '../support/run-options';
import { reportRun, runAndReport, WAIT } from '../support/runs';

const RUN = ['[run]', 'its id; by default, the newest'] as const;
const MAX_PLAN_BYTES = 16 * 1024 * 1024;

const SUMMARIES: Record<Mode, string> = {
  full: 'Split a request or a PRD into tickets, and build, prove, review and deliver them',
  sweep: 'Find and make the best safe improvements inside a folder',
  clean: 'Prove, review and deliver the uncommitted changes, with no new scope',
  prd: 'Write and check a product requirements document',
  milestone: 'Write and check a milestone',
  design: 'Write and check a design, and with --build also build it',
};

export const auto: CommandSpec = {
  summary: 'Supervise a whole piece of work, from its source to its delivery',
  examples: [
    'ct2 auto full docs/export-prd.md --review-until P2',
    'ct2 auto sweep src/csv --timed 45m',
    'ct2 auto status',
  ],
  define(parent) {
    const command = parent.option(...PROJECT_DIR_OPTION);
    const ledger = () => ledgerIn(command.opts().projectDir);
    const onRun = (name: string, summary: string) =>
      command
        .command(name)
        .description(summary)
        .argument(...RUN);

    for (const mode of MODES)
      command
        .command(mode)
        .description(SUMMARIES[mode])
        .argument(
          '[target...]',
          mode === 'sweep' ? 'its boundary' : mode === 'clean' ? 'a title for the changes' : 'a request, or a file',
        )
        .option('--target-file <file>', 'a file that holds the target')
        .option('--timed <time>', 'a timebox, such as 45m. Its last 20% is kept for closing')
        .addOption(
          new Option('--review-until <level>', 'leave no finding of this priority or above (default: P1)').choices(
            THRESHOLDS,
          ),
        )
        .addOption(
          new Option('--deliver <way>', 'land it here, or open a pull request (default: local)').choices(DELIVERIES),
        )
        .option('--boundary <paths>', 'the files or folders that its tickets may touch, with commas between')
        .option('--max-packets <count>', 'the most tickets to make', positive)
        .addOption(explorersOption())
        .addOption(parallelOption('how many independent tickets to build at once (default: 1)'))
        .option('--build', 'for design: build it too')
        .option('--out <file>', 'for a document: where it goes')
        .addOption(usdCap())
        .option(...WAIT)
        .action(async (words, options) => {
          const project = openForWriting(ledger());
          const target = textOf(project, words.join(' '), options.targetFile).trim();
          await runAndReport(await startRun(project, { ...options, mode, target }), { ...options, ...command.opts() });
        });

    onRun('resume', 'Go on with a run that was paused, killed or stopped short')
      .option('--timed <time>', 'a new timebox, from now')
      .addOption(usdCap())
      .option(...WAIT)
      .action(async (id, options) =>
        runAndReport(await reopenRun(RunLog.open(ledger(), id), options), { ...options, ...command.opts() }),
      );
    onRun('status', 'Say where a run stands').action((id) => {
      const log = RunLog.open(ledger(), id);
      const view = runViewOf(log);
      if (log.tornWarning) warn(log.tornWarning);
      reportRun(command.opts(), log, [
        `${log.id}: ${view.title}`,
        ...handoffOf(log, view),
        '',
        ...view.capsule.map(([name, value]) => `${name}: ${value}`),
      ]);
    });
    for (const [name, summary, act] of [
      ['pause', 'Pause a run after its current move', pauseRun],
      ['stop', 'End a run now, for good', stopRun],
    ] as const)
      onRun(name, summary).action(async (id) => {
        const log = RunLog.open(ledger(), id);
        reportRun(command.opts(), log, [await act(log)]);
      });

    command
      .command('check-plan')
      .description('Exit 1 on a TODO, a TBD, a bare pending cell or an open box, outside fences')
      .argument('<file>', 'any Markdown file')
      .action((file) => {
        const text = new Ledger(process.cwd()).read(path.resolve(file), MAX_PLAN_BYTES);
        if (text === undefined) throw new Refusal('usage', `There is no file ${file}.`);
        const placeholders = placeholdersIn(text);
        const lines = placeholders.map(({ line, what }) => `${file}:${line}: ${what}`);
        report(
          command.opts(),
          { ok: lines.length === 0, placeholders },
          lines.length > 0 ? lines : 'Nothing in it is unresolved.',
        );
        failIf(lines.length > 0);
      });
  },
};
